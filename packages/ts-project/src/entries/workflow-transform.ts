// An entry, so that the loader can require it only when a file has changed.
/** @public */
export { originalPlace, transformSource } from '../loader/transform.ts';
