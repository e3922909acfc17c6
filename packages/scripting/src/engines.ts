import {
  AutomationError,
  type DataSpan,
  entryPath,
  messageOf,
  type Scope,
  type ToolCall,
  type ToolEvent,
} from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { fillJavaScript } from './data/javascript.ts';
import { markPython } from './data/python.ts';
import type { DesktopLink, ScriptCall } from './desktop-link.ts';
import { EmittedImages } from './emitted-images.ts';
import { PYTHON_HOST } from './hosts/python-host.ts';
import { EVENTS_HANDLE, type ScriptJob } from './protocol.ts';
import { type JobReport, ScriptHost, type ServeDesktop } from './script-host.ts';
import { scriptInputs } from './script-inputs.ts';
import { stripTypes, usesImports } from './script-source.ts';
import { PYTHON } from './shell.ts';
import { relayedEvent } from './workflow-events.ts';

const ENGINES = {
  javascript: 'node',
  js: 'node',
  node: 'node',
  nodejs: 'node',
  bun: 'node',
  typescript: 'node',
  ts: 'node',
  quickjs: 'sandbox',
  python: 'python',
  py: 'python',
} as const;

export type EngineName = keyof typeof ENGINES;
export const ENGINE_NAMES = Object.keys(ENGINES) as EngineName[];
export const DEFAULT_SCRIPT_TIMEOUT_MS = 120_000;

type HostKind = (typeof ENGINES)[EngineName];

const HOST_COMMANDS: Record<HostKind, () => [string, string[]]> = {
  node: () => [process.execPath, [entryPath('node-script-host')]],
  sandbox: () => [process.execPath, ['--no-node-snapshot', entryPath('sandbox-script-host')]],
  python: () => [PYTHON, ['-u', '-X', 'utf8', '-c', PYTHON_HOST]],
};

/** What scripts get from the program that runs them. */
export interface ScriptContext {
  desktop?: DesktopLink;
  /** The whole environment for a program, which puts it on the display being driven. */
  environment?(call: ToolCall): Promise<NodeJS.ProcessEnv>;
}

export interface Script {
  engine: EngineName;
  code: string;
  /** What placeholders put into the code. */
  data?: readonly DataSpan[];
  /** Where the code came from, unless it was given inline. */
  file?: string;
  directory: string;
  env?: Record<string, unknown>;
  globals?: Record<string, unknown>;
  /** 0 is no limit. */
  timeoutMs: number;
}

export type ScriptResult = Pick<JobReport, 'value' | 'updates' | 'cutShort' | 'logs' | 'stderr'> &
  Pick<EmittedImages, 'images'>;

export async function runScript(
  script: Script,
  call: ToolCall,
  context: ScriptContext,
): Promise<ScriptResult> {
  const kind = ENGINES[script.engine];
  const processEnv = (await context.environment?.(call)) ?? process.env;
  const job = {
    ...scriptInputs(script.code, call, script.env),
    ...(await prepareCode(script)),
    filename: script.file ?? '<script>',
    directory: script.directory,
    moduleDirectory: script.file ? dirname(script.file) : script.directory,
    globals: script.globals ?? {},
    processEnv,
    sdkEntry: context.desktop?.sdkEntry,
    endMark: `<end ${randomUUID()}>`,
  };
  const emitted = new EmittedImages(kind === 'sandbox' ? undefined : script.directory, (message) =>
    call.emit({ type: 'warning', message }),
  );
  const ended = new AbortController();
  const limit = { timeoutMs: script.timeoutMs || undefined, what: 'The script', signal: ended.signal };
  const report = await call.progress.within(limit, async (progress) => {
    const idle = call.run.use(idleHosts);
    const warm = idle.get(kind);
    idle.delete(kind);
    const host = warm?.alive ? warm : await ScriptHost.start(...HOST_COMMANDS[kind](), processEnv);
    try {
      const serve = desktopServer(context.desktop, emitted, {
        ...call,
        progress,
        dataIn: undefined,
        sandboxed: kind === 'sandbox',
      });
      const done = await host.run(job, serve, progress);
      if (done.reusable && !idle.has(kind)) idle.set(kind, host);
      else await host.close();
      return done;
    } finally {
      // Desktop calls that the script did not await must not act during a later step.
      ended.abort();
    }
  });
  const { error, logs, stderr } = report;
  if (!error) return { ...report, images: emitted.images };
  const message = error.stack ? `${error.message}\n${error.stack}` : error.message;
  throw new AutomationError('ScriptFailed', message, { data: { logs, stderr } });
}

function idleHosts(scope: Scope): Map<HostKind, ScriptHost> {
  const hosts = new Map<HostKind, ScriptHost>();
  scope.defer(async () => void (await Promise.all([...hosts.values()].map((host) => host.close()))));
  return hosts;
}

async function prepareCode({
  engine,
  code,
  data = [],
  file,
}: Script): Promise<Pick<ScriptJob, 'code' | 'values'>> {
  if (ENGINES[engine] === 'python') return markPython(code, data);
  const body = await fillJavaScript(code.replace(/^#!/, '//'), data);
  const typed = engine === 'typescript' || engine === 'ts' || /\.[cm]?ts$/i.test(file ?? '');
  return { code: typed || usesImports(body) ? await stripTypes(body, { typed, imports: true }) : body };
}

function desktopServer(
  link: DesktopLink | undefined,
  emitted: EmittedImages,
  call: ScriptCall,
): ServeDesktop {
  let serve: ServeDesktop | undefined;
  return async (request) => {
    try {
      if (request.handle === EVENTS_HANDLE) {
        const event = request.args[0] as ToolEvent;
        emitted.take(event);
        return { value: call.emit(relayedEvent(event)) };
      }
      if (!link) throw new Error('This script has no desktop');
      return await (serve ??= link.open(call))(request);
    } catch (error) {
      return { error: { name: 'InternalError', message: messageOf(error) } };
    }
  };
}
