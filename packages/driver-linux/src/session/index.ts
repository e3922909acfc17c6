export { findAccessibilityBus, openSession } from './open-session.ts';
export type { Session, SessionOptions } from './session.ts';
