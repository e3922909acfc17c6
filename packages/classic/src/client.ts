// The side of the SDK that a user's program holds, without the server behind it.
export { isPastCallLimit, withCallLimit } from './call-limit.ts';
export { Desktop, Element, Locator, useTransport } from './classes.ts';
/** @public */
export { fill, raw } from './fill.ts';
