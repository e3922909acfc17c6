export { createClient } from './create-client.ts';
export type { KVClient } from './types.ts';
