export { depthOf, findControls } from './controls.ts';
export { highlight } from './highlight.ts';
