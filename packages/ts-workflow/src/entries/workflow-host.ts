// The process in which a TypeScript workflow is imported and run. Its desktop is that of its parent.
import { useTransport } from '@terminator-kit/classic/client';
import { post, runToTheEnd, serveJobs, transport } from '@terminator-kit/scripting/host';
import type { Fault, Notice, Order, Project } from '@terminator-kit/ts-project';
import { Loader, NOTICES } from '@terminator-kit/ts-project/loader';
import { Console } from 'node:console';
import module from 'node:module';
import { Writable } from 'node:stream';
import { emit } from '../events.ts';
import { faultOf, HostedWorkflow } from '../host/hosted-workflow.ts';
import { surroundings } from '../surroundings.ts';

interface Job {
  order: Order;
  processEnv: NodeJS.ProcessEnv;
  filename: string;
  endMark: string;
}

const LEVELS = {
  log: 'info',
  info: 'info',
  table: 'info',
  dir: 'info',
  debug: 'debug',
  warn: 'warn',
  error: 'error',
} as const;

/** The input that gives a promise. It is waited for at the end, in case a step forgot to. */
const AWAITED_INPUT = ['click', 'pressKey'];

const sending = new Set<Promise<unknown>>();
let loader: Loader | undefined;
let workflow: HostedWorkflow | undefined;
let givenEnv: NodeJS.ProcessEnv = {};
/** An error that nothing caught fails the order at hand, or else the next. */
let stray: { error: unknown } | undefined;
let failOrder: (error: unknown) => void = () => undefined;

function tell(notice: Notice): void {
  const request = { handle: NOTICES, method: notice.kind, args: [notice] };
  // No step may begin until the one before it is on disk.
  if (notice.kind === 'state') transport.callSync(request);
  else post(request);
}

/** Lines that went through a pipe could not be told apart by step. */
function captureConsole(): void {
  for (const [method, level] of Object.entries(LEVELS)) {
    const stdout = new Writable({
      write(chunk: Buffer, _encoding, done) {
        emit.log(level, String(chunk).replace(/\n$/, ''));
        done();
      },
    });
    Reflect.set(console, method, Reflect.get(new Console({ stdout }), method));
  }
}

/** Takes what has changed, such as the display, and leaves what the workflow has set itself. */
function followEnvironment(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys({ ...givenEnv, ...env })) {
    if (env[name] === undefined) Reflect.deleteProperty(process.env, name);
    else if (env[name] !== givenEnv[name]) process.env[name] = env[name];
  }
  givenEnv = env;
}

async function load(project: Project): Promise<object> {
  process.chdir(project.folder);
  loader = new Loader(project);
  surroundings.isLoading = true;
  const exported = await loader.load();
  // A rejection that nobody handles is reported a turn later.
  await new Promise(setImmediate);
  surroundings.isLoading = false;
  workflow = new HostedWorkflow(exported, loader, tell);
  return { description: workflow.describe() };
}

async function obey({ order, processEnv }: Job): Promise<object> {
  if (stray) throw stray.error;
  if (order.kind !== 'check') followEnvironment(processEnv);
  if (order.kind === 'load') return load(order);
  const loaded = workflow as HostedWorkflow;
  if (order.kind === 'check') return { problems: order.inputs.map((input) => loaded.check(input)) };
  const { value, cutShort } = await runToTheEnd(() => loaded.run(order).finally(() => Promise.all(sending)));
  return { ...(value as object), cutShort };
}

function failed(error: unknown): { fault: Fault } {
  workflow?.saveChanges();
  return { fault: faultOf(error, loader, workflow?.currentStep) };
}

// Node 22 and later keep the compiled code of the packages that the workflow imports.
module.enableCompileCache?.();
Error.stackTraceLimit = 50;
useTransport({
  callSync: (request) => (workflow?.saveChanges(), transport.callSync(request)),
  call(request) {
    workflow?.saveChanges();
    const reply = transport.call(request);
    if (AWAITED_INPUT.includes(request.method)) {
      sending.add(reply);
      void reply.then(() => sending.delete(reply));
    }
    return reply;
  },
});
surroundings.onEvent = (event) => tell({ kind: 'event', event: { ...event } });
surroundings.onTimeLimit = (ms) => {
  tell({ kind: 'limit', ms });
  return () => tell({ kind: 'limit' });
};
captureConsole();
process.on('uncaughtException', (error) => {
  // The calls that a timed-out step had under way fail with it, and that has been reported.
  if (error?.name === 'StepTimeout') return;
  stray = { error };
  failOrder(error);
});
serveJobs(
  async (job: Job) => {
    const answer = new Promise<object>((resolve, reject) => {
      failOrder = reject;
      obey(job).then(resolve, reject);
    });
    return { value: await answer.catch(failed) };
  },
  { limitsMemory: false },
);
