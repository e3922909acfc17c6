// What runs inside a workflow's process.
export { NOTICES } from '../protocol.ts';
export { Loader } from './loader.ts';
export { MissingModule } from './packages.ts';
