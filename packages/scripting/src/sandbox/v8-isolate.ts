import type ivm from 'isolated-vm';
import { readFileSync } from 'node:fs';
import { MAX_SANDBOX_MEMORY_MB } from '../protocol.ts';
import type { Sandbox } from './sandbox.ts';

/** On an earlier Node, a build of isolated-vm may crash the process that loads it. */
const FIRST_NODE = 22;

/** Gives undefined where isolated-vm is not installed, or has no build for this Node. */
export async function openV8Isolate(): Promise<Sandbox | undefined> {
  if (Number.parseInt(process.versions.node) < FIRST_NODE) return undefined;
  const library = await import('isolated-vm').catch(() => undefined);
  if (!library) return undefined;
  const { Isolate, Callback } = library.default;
  const isolate = new Isolate({ memoryLimit: MAX_SANDBOX_MEMORY_MB });
  let deliver: ivm.Reference;
  return {
    async run({ setUp, bridges, inputs, sdkEntry, source, filename }) {
      const context = await isolate.createContext();
      const sdk = sdkEntry ? await loadModule(isolate, context, sdkEntry) : undefined;
      const callbacks = [bridges.print, bridges.callSync, bridges.begin].map(
        (bridge) => new Callback(bridge),
      );
      const entries = await context.evalClosure(setUp, [...callbacks, inputs, sdk?.namespace.derefInto()], {
        result: { reference: true },
      });
      deliver = await entries.get('deliver', { reference: true });
      const start = await entries.get('run', { reference: true });
      const script = await context.eval(source, { filename, lineOffset: -1, reference: true });
      const result = { promise: true, copy: true } as const;
      return (await start.apply(undefined, [script.derefInto()], { result })) as string;
    },
    deliver: async (id, reply) => void (await deliver.apply(undefined, [id, reply])),
    ranOutOfMemory: () => isolate.isDisposed,
    dispose() {
      if (!isolate.isDisposed) isolate.dispose();
    },
  };
}

async function loadModule(isolate: ivm.Isolate, context: ivm.Context, entry: string): Promise<ivm.Module> {
  const module = await isolate.compileModule(readFileSync(entry, 'utf8'), { filename: entry });
  await module.instantiate(context, (name) => {
    throw new Error(`The sandbox cannot import ${name}`);
  });
  await module.evaluate();
  return module;
}
