export type { Summary } from './notes.ts';
export { Recorder } from './recorder.ts';
