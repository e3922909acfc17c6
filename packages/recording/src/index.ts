export { recorded } from './recorder.ts';
export { saveSequenceTool } from './save-sequence.ts';
