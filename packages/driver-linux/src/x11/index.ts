export type { DisplayPorts } from './display-ports.ts';
export { openX11 } from './open-x11.ts';
