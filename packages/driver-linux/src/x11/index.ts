export { openX11 } from './open-x11.ts';
