import { entryPath } from '@terminator-kit/core/basics';
import type { createClient, KVClient } from '@terminator-kit/kv';
import { createRequire } from 'node:module';
import { EVENTS_HANDLE } from '../protocol.ts';
import { transport } from './channel.ts';
import { createEmitter, type Pixels, stepEmitter, type StepEmitter } from './emitters.ts';

const LOCAL_STORE = 'file://./terminator-kv.json';

type Store = { createClient: typeof createClient };

const loadStore = (): Store => createRequire(import.meta.url)(entryPath('kv')) as Store;

/** Loads no code until it is used. */
function onDemand(open: () => KVClient): KVClient {
  let client: KVClient | undefined;
  return new Proxy({} as KVClient, { get: (_empty, name: keyof KVClient) => (client ??= open())[name] });
}

/** One script's `kv` and `emit`, as globals and as Terminator's packages. A store follows that script's folder. */
export function scriptServices(
  orgToken: unknown,
  toBase64Png: (image: Pixels) => string,
): {
  globals: Record<string, unknown>;
  modules: Map<string, () => unknown>;
} {
  const emit = createEmitter(
    (event) => void transport.callSync({ handle: EVENTS_HANDLE, method: 'emit', args: [event] }),
    toBase64Png,
  );
  const events = {
    emit,
    createStepEmitter: (id: string, name: string, index?: number, total?: number): StepEmitter =>
      stepEmitter(emit, id, name, index, total),
  };
  // Terminator sends these to its vendor's server. Here only KV_URL names one.
  const createKVClient = (token?: string): KVClient =>
    loadStore().createClient({ url: process.env.KV_URL || LOCAL_STORE, token });
  let store: object | undefined;
  const openStore = (): object =>
    (store ??= { ...loadStore(), kv: onDemand(() => loadStore().createClient()) });
  return {
    globals: {
      ...events,
      createKVClient,
      kv: onDemand(() => createKVClient(orgToken as string | undefined)),
    },
    modules: new Map([
      ['@mediar-ai/workflow', () => events],
      ['@mediar-ai/kv', openStore],
      ['terminator-kit/kv', openStore],
    ]),
  };
}
