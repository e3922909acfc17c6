export { createRuntime, type Runtime } from './runtime.ts';
export { connectLocally } from './local-connection.ts';
