import { defaultClient } from '../create-client.ts';
import type { KVClient } from '../types.ts';

/** @public */
export { createClient } from '../create-client.ts';
/** @public */
export type { KVBackendType, KVClient, KVConfig, SetOptions } from '../types.ts';

/**
 * The store that `KV_URL` or `REDIS_URL` names, or else `./terminator-kv.json`.
 * @public
 */
export const kv: KVClient = defaultClient();
