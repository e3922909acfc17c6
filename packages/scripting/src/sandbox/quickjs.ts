import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { EvalFlags, JSException, type JSValueHandle, QuickJS } from 'quickjs-wasi';
import { MAX_SANDBOX_MEMORY_MB } from '../protocol.ts';
import { LOCALE_METHODS, localise } from './locale-methods.ts';
import type { Sandbox } from './sandbox.ts';

/** QuickJS in WebAssembly, which needs no native build. Each sandbox is an instance with a memory of its own. */
export async function openQuickJs(): Promise<Sandbox> {
  const unhandled = new Map<number, JSValueHandle>();
  const vm = await QuickJS.create({
    wasm: readFileSync(createRequire(import.meta.url).resolve('quickjs-wasi/quickjs.wasm')),
    memoryLimit: MAX_SANDBOX_MEMORY_MB * 2 ** 20,
    onUnhandledRejection(promise: JSValueHandle, reason: JSValueHandle, isHandled: boolean) {
      if (!isHandled) return void unhandled.set(promise.identity, reason.dup());
      unhandled.get(promise.identity)?.dispose();
      unhandled.delete(promise.identity);
    },
  });
  const thrown = (value: JSValueHandle): unknown =>
    value.isError ? new JSException(value.dup()) : vm.dump(value);
  const call = (target: JSValueHandle, ...args: JSValueHandle[]): JSValueHandle =>
    vm.callFunction(target, vm.undefined, ...args);
  const expose = (bridge: (...args: never[]) => unknown, name: string): JSValueHandle =>
    vm.newFunction(name, (...args) =>
      vm.hostToHandle(bridge(...(args.map((arg) => vm.dump(arg)) as never[]))),
    );
  /** Runs everything that is ready. A rejection counts as unhandled only after that, as in Node. */
  const drain = (): void => {
    vm.executePendingJobs();
    for (const reason of unhandled.values()) throw thrown(reason);
  };
  const loadModule = (entry: string): JSValueHandle => {
    const loading = vm.evalCode(readFileSync(entry, 'utf8'), entry, EvalFlags.TYPE_MODULE);
    drain();
    return loading;
  };

  let deliver: JSValueHandle;
  return {
    async run({ setUp, bridges, inputs, sdkEntry, source, filename }) {
      call(vm.evalCode(LOCALE_METHODS), expose(localise, 'localise'));
      const sdk = sdkEntry ? await outcomeOf(loadModule(sdkEntry)) : vm.undefined;
      const callbacks = (['print', 'callSync', 'begin'] as const).map((name) => expose(bridges[name], name));
      const setUpFunction = vm.evalCode(`(function ($0, $1, $2, $3, $4) {${setUp}\n})`);
      const entries = vm.newString(inputs).consume((text) => call(setUpFunction, ...callbacks, text, sdk));
      deliver = entries.getProp('deliver');
      // QuickJS takes no line offset, so the first two lines become one.
      const script = vm.evalCode(source.replace('\n', ' '), filename);
      const running = call(entries.getProp('run'), script);
      drain();
      return (await outcomeOf(running)).toString();
    },
    async deliver(id, reply) {
      vm.withScope(() => void call(deliver, vm.newNumber(id), vm.hostToHandle(reply)));
      drain();
    },
    // With no room left for an error, QuickJS throws null.
    ranOutOfMemory: (error) =>
      error instanceof Error
        ? error.name === 'InternalError' && error.message === 'out of memory'
        : error === null && vm.getLinearMemorySize() > MAX_SANDBOX_MEMORY_MB * 2 ** 19,
    dispose: () => vm.dispose(),
  };

  async function outcomeOf(promise: JSValueHandle): Promise<JSValueHandle> {
    const outcome = await vm.resolvePromise(promise);
    if ('error' in outcome) throw thrown(outcome.error);
    return outcome.value;
  }
}
