import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runInThisContext } from 'node:vm';
import { serveJobs, toScriptError, transport } from '../hosts/channel.ts';
import { activeResources, runToTheEnd } from '../hosts/loose-ends.ts';
import { asFunctionSource, createScriptScope, type ScriptSdk } from '../hosts/script-scope.ts';
import { scriptServices } from '../hosts/script-services.ts';
import { watchForPrograms } from '../hosts/started-programs.ts';
import type { JobEnd, ScriptJob } from '../protocol.ts';

const SDK_NAMES = new Set(['@mediar-ai/terminator', 'terminator.js', 'terminator-kit']);

const load = createRequire(import.meta.url);
const startedPrograms = watchForPrograms();
let sdk: ScriptSdk | undefined;
let sdkEntry: string | undefined;
let services: ReturnType<typeof scriptServices> | undefined;
let failJob: (error: unknown) => void = () => process.exit(1);

function loadSdk(): ScriptSdk {
  if (!sdkEntry) throw new Error('This script has no desktop');
  return (sdk ??= (load(sdkEntry) as { createScriptSdk(link: unknown): ScriptSdk }).createScriptSdk(
    transport,
  ));
}

/** Patched on the prototype, so that the modules that a script loads find the SDK too. */
function resolveSdkNames(): void {
  const { prototype } = load('node:module') as { prototype: { require(name: string): unknown } };
  const { require: original } = prototype;
  prototype.require = function (name) {
    if (SDK_NAMES.has(name)) return loadSdk();
    return services?.modules.get(name)?.() ?? original.call(this, name);
  };
}

/** Lets a script load the TypeScript files beside it, on every Node, with the SDK's names resolved in them. */
async function loadTypeScriptFiles(): Promise<void> {
  const { transform } = (await import('sucrase')).default;
  load.extensions['.ts'] = (module, file) => {
    const { code } = transform(readFileSync(file, 'utf8'), {
      transforms: ['typescript', 'imports'],
      filePath: file,
    });
    (module as unknown as { _compile(code: string, file: string): void })._compile(code, file);
  };
}

/** Gives a function that forgets what a script added to this process, and says whether that was all. */
function watchProcess(): () => boolean {
  const globals = new Set(Reflect.ownKeys(globalThis));
  const modules = new Set(Object.keys(load.cache));
  const shared = (): unknown[] => [
    ...[globalThis, console, JSON, Math, Object.prototype, Array.prototype, String.prototype].flatMap(
      (owner) =>
        Object.entries(Object.getOwnPropertyDescriptors(owner))
          .filter(([, { value }]) => owner !== globalThis || typeof value !== 'object')
          .map(([, { value }]) => value as unknown),
    ),
    ...activeResources(),
  ];
  const before = shared();
  return () => {
    for (const key of Reflect.ownKeys(globalThis))
      if (!globals.has(key)) Reflect.deleteProperty(globalThis, key);
    for (const path of Object.keys(load.cache)) {
      if (!modules.has(path) && !path.includes('node_modules')) Reflect.deleteProperty(load.cache, path);
    }
    const after = shared();
    return after.length === before.length && after.every((value, index) => Object.is(value, before[index]));
  };
}

async function runJob(job: ScriptJob): Promise<Omit<JobEnd, 'type'>> {
  sdkEntry = job.sdkEntry;
  process.chdir(job.directory);
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, job.processEnv);
  if (/\brequire\(['"]\.\.?\//.test(job.code)) await loadTypeScriptFiles();
  const module = { exports: {} };
  services = scriptServices(job.env.ORG_TOKEN ?? job.variables.ORG_TOKEN, (image) =>
    new (loadSdk().Desktop)().screenshotToBase64Png(image),
  );
  const { bindings, updates } = createScriptScope(job, {
    ...services.globals,
    desktop: sdkEntry ? new (loadSdk().Desktop)() : undefined,
    log: console.log,
    sleep: (ms: number) => sleep(ms),
    require: Object.assign(createRequire(resolve(job.moduleDirectory, job.filename)), { main: module }),
    module,
    exports: module.exports,
    __dirname: job.moduleDirectory,
    __filename: job.filename,
  });
  const tidy = watchProcess();
  try {
    const source = asFunctionSource(job.code, Object.keys(bindings));
    const script = runInThisContext(source, { filename: job.filename, lineOffset: -1 }) as (
      ...values: unknown[]
    ) => Promise<unknown>;
    const end = await new Promise<Pick<JobEnd, 'value' | 'cutShort'>>((done, reject) => {
      failJob = reject;
      runToTheEnd(() => script(...Object.values(bindings))).then(done, reject);
    });
    if (process.exitCode) throw `The script set process.exitCode to ${process.exitCode}`;
    return { ...end, updates, reusable: tidy() && !end.cutShort, startedPrograms: startedPrograms() };
  } catch (error) {
    return { error: toScriptError(error, job) };
  }
}

resolveSdkNames();
process.on('uncaughtException', (error) => failJob(error));
serveJobs(runJob);
