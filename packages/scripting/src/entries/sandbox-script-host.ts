import type { DesktopRequest } from '../desktop-link.ts';
import { hasUnansweredCalls, serveJobs, toScriptError, transport } from '../hosts/channel.ts';
import { createEmitter, stepEmitter } from '../hosts/emitters.ts';
import { asFunctionSource, createScriptScope } from '../hosts/script-scope.ts';
import {
  EVENTS_HANDLE,
  type JobEnd,
  LOOSE_END_GRACE_MS,
  MAX_SANDBOX_MEMORY_MB,
  type ScriptJob,
} from '../protocol.ts';
import type { Bridges } from '../sandbox/sandbox.ts';
import { openV8Isolate } from '../sandbox/v8-isolate.ts';

/** In the order in which `SET_UP` gives them. */
const GLOBALS = ['desktop', 'log', 'sleep', 'emit', 'createStepEmitter', 'createKVClient', 'kv'];

/** Runs inside the isolate. The references to this process stay in its closure, out of the script's reach. */
const SET_UP = `
  const [print, callSync, begin, inputs, sdkModule] = [$0, $1, $2, $3, $4];
  const { parse, stringify } = JSON;
  const open = new Map();
  let lastId = 0;
  const later = (work) => new Promise((resolve) => {
    open.set(++lastId, resolve);
    begin(lastId, work);
  });
  const show = (value) => {
    if (typeof value !== 'object' || value === null || value instanceof Error) return String(value);
    try { return stringify(value); } catch { return String(value); }
  };
  const printer = (stream) => (...values) => print(stream, values.map(show).join(' '));
  const [log, warn] = [printer('stdout'), printer('stderr')];
  globalThis.console = { log, info: log, debug: log, warn, error: warn };
  const sdk = sdkModule?.createScriptSdk({
    callSync: (request) => parse(callSync(stringify(request))),
    call: async (request) => parse(await later(stringify(request))),
  });
  const emit = (${createEmitter.toString()})(
    (event) => void callSync(stringify({ handle: '${EVENTS_HANDLE}', method: 'emit', args: [event] })),
    (image) => new sdk.Desktop().screenshotToBase64Png(image),
  );
  const createKVClient = () => {
    throw new Error('The sandbox has no key-value store. Use the javascript engine.');
  };
  const { bindings, updates } = (${createScriptScope.toString()})(parse(inputs), {
    desktop: sdk && new sdk.Desktop(),
    log,
    sleep: async (ms) => void (await later(Number(ms))),
    emit,
    createStepEmitter: (...step) => (${stepEmitter.toString()})(emit, ...step),
    createKVClient,
    kv: new Proxy({}, { get: createKVClient }),
  });
  return {
    deliver(id, reply) {
      open.get(id)(reply);
      open.delete(id);
    },
    async run(script) {
      const value = await script(...Object.values(bindings));
      const graceEnds = value === undefined ? Infinity : Date.now() + ${LOOSE_END_GRACE_MS};
      do await later(0); while (open.size > 0 && Date.now() < graceEnds);
      return stringify({ value, updates, cutShort: open.size > 0 });
    },
  };`;

async function runJob(job: ScriptJob): Promise<Omit<JobEnd, 'type'>> {
  const sandbox = (await openV8Isolate()) ?? (await (await import('../sandbox/quickjs.ts')).openQuickJs());
  const timers = new Set<NodeJS.Timeout>();
  const { env, variables, names, globals } = job;
  const requestIn = (text: string): DesktopRequest => JSON.parse(text) as DesktopRequest;
  try {
    // Replies go in by a call from here, since that is where the isolate reports a rejection that nobody handled.
    let fail: (error: unknown) => void;
    const failed = new Promise<never>((_, reject) => (fail = reject));
    let delivered: Promise<unknown> = Promise.resolve();
    const begin = (id: number, work: number | string): void => {
      const answer = (reply?: unknown): void => {
        delivered = Promise.all([delivered, sandbox.deliver(id, JSON.stringify(reply))]).then(
          () => undefined,
          fail,
        );
      };
      if (typeof work === 'number') timers.add(setTimeout(answer, work));
      else void transport.call(requestIn(work)).then(answer);
    };
    const bridges: Bridges = {
      print: (stream, line) => void process[stream].write(`${line}\n`),
      callSync: (request) => JSON.stringify(transport.callSync(requestIn(request))),
      begin,
    };
    const { bindings } = createScriptScope(job, Object.fromEntries(GLOBALS.map((name) => [name, null])));
    const source = asFunctionSource(job.code, Object.keys(bindings));
    const inputs = JSON.stringify({ env, variables, names, globals });
    const { sdkEntry, filename } = job;
    const running = sandbox.run({ setUp: SET_UP, bridges, inputs, sdkEntry, source, filename });
    const outcome = await Promise.race([running, failed]);
    // The reply that let the script end may also have left a rejection, which is reported after it.
    await Promise.race([failed, delivered]);
    const { value, updates, cutShort } = JSON.parse(outcome) as JobEnd;
    return { value, updates, cutShort, reusable: !hasUnansweredCalls() };
  } catch (error) {
    if (!sandbox.ranOutOfMemory(error)) return { error: toScriptError(error, job) };
    return { error: { message: `The script ran out of memory (the limit is ${MAX_SANDBOX_MEMORY_MB} MB)` } };
  } finally {
    for (const timer of timers) clearTimeout(timer);
    sandbox.dispose();
  }
}

serveJobs(runJob);
