export { type Place, placeInSnapshots } from './places.ts';
export { recorded } from './recorder.ts';
export type { Action } from './recording.ts';
export { saveSequenceTool } from './save-sequence.ts';
export { shownAction } from './shown-action.ts';
export { toSequence, type WrittenSequence } from './to-sequence.ts';
export { Variables } from './variables.ts';
