import { AutomationError, entryPath, formatPosition, type Progress, shortPath } from '@terminator-kit/core';
import { type DesktopReply, type DesktopRequest, ScriptHost } from '@terminator-kit/scripting';
import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { installMissing } from './install.ts';
import { dependenciesOf, isWorkflowPath, packageOf, type Project } from './project.ts';
import {
  type Description,
  type Fault,
  type InputProblem,
  type Notice,
  NOTICES,
  type Order,
} from './protocol.ts';
import type { RunEnd, RunOrder } from './protocol.ts';

const LOAD_TIMEOUT_MS = 120_000;
/** A check is followed at once by its run. Any later, what the file computed as it was imported may be stale. */
const KEPT_MS = 2000;
/** Often listed as needed, though only a compiler or an editor uses them. */
const TOOLING = /^(?:@types\/|(?:typescript|tsx|ts-node|bun|bun-types)$)/;

export interface Listener {
  onNotice(notice: Notice): void;
  serve(request: DesktopRequest): Promise<DesktopReply>;
}

const kept = new Map<string, WorkflowProcess>();
let started: Promise<ScriptHost> | undefined;

function startHost(): Promise<ScriptHost> {
  return ScriptHost.start(process.execPath, [entryPath('workflow-host')], process.env);
}

/** Lets the process for the workflow at `path`, if that is one, boot while ours does. It imports nothing yet. */
export function expectWorkflow(path: string): void {
  if (!isWorkflowPath(path)) return;
  started = startHost();
  // A failure is reported to whoever takes it.
  started.then(
    (host) => host.holdsProgram(false),
    () => undefined,
  );
}

const NO_DESKTOP: Listener['serve'] = async () => ({
  error: {
    name: 'Error',
    message: 'The desktop can be used in a step, and not while the file is being imported',
  },
});

/** A process that has imported a workflow, and can run it once. */
export class WorkflowProcess {
  readonly project: Project;
  readonly description: Description;
  readonly #host: ScriptHost;
  /** What it printed as it was imported. */
  readonly #early: Notice[];
  readonly #stamp: string;
  #expiry: NodeJS.Timeout | undefined;

  private constructor(project: Project, host: ScriptHost, description: Description, early: Notice[]) {
    this.project = project;
    this.#host = host;
    this.description = description;
    this.#early = early;
    this.#stamp = stampOf(description.files);
  }

  /** Installs what the project lacks, and imports it, unless a process that has just done so was kept. */
  static async open(
    project: Project,
    progress: Progress,
    notify?: (text: string) => void,
  ): Promise<WorkflowProcess> {
    const spare = kept.get(project.entry);
    if (spare) {
      spare.#withdraw();
      if (spare.#host.alive && spare.#stamp === stampOf(spare.description.files)) return spare;
      await spare.close();
    }
    const install = (names: string[]): Promise<string[]> =>
      installMissing(project.folder, names, progress, (missing) =>
        notify?.(`Installing ${missing.join(', ')}`),
      );
    await install(Object.keys(dependenciesOf(project.folder).needed).filter((name) => !TOOLING.test(name)));
    for (;;) {
      const loaded = await WorkflowProcess.#load(project, progress);
      if (loaded instanceof WorkflowProcess) return loaded;
      const lacking = loaded.missing && packageOf(loaded.missing);
      if (!lacking || (await install([lacking])).length === 0) throw loadError(project, loaded);
    }
  }

  static async discardKept({ entry }: Project): Promise<void> {
    await kept.get(entry)?.close();
  }

  static async #load(project: Project, outer: Progress): Promise<WorkflowProcess | Fault> {
    const env = environmentFor(project, process.env);
    const ready = started;
    started = undefined;
    const host = await (ready ?? startHost());
    host.holdsProgram(true);
    const early: Notice[] = [];
    const listener = { onNotice: (notice: Notice) => void early.push(notice), serve: NO_DESKTOP };
    const limit = { timeoutMs: LOAD_TIMEOUT_MS, what: `Importing ${shortPath(project.entry)}` };
    const { description, fault } = await outer.within(limit, (progress) =>
      give<{ description?: Description }>(host, { kind: 'load', ...project }, env, listener, progress),
    );
    if (description) return new WorkflowProcess(project, host, description, early);
    await host.close();
    return fault as Fault;
  }

  /** What the workflow's schema finds wrong with each input. */
  async check(inputs: Record<string, unknown>[], progress: Progress): Promise<InputProblem[][]> {
    const listener = { onNotice: () => undefined, serve: NO_DESKTOP };
    const order = { kind: 'check', inputs } as const;
    const { problems, fault } = await give<{ problems?: InputProblem[][] }>(
      this.#host,
      order,
      {},
      listener,
      progress,
    );
    if (!problems) throw loadError(this.project, fault as Fault);
    return problems;
  }

  /** Throws only when `progress` ends, by which time the process and all that it started have been ended. */
  run(order: RunOrder, env: NodeJS.ProcessEnv, listener: Listener, progress: Progress): Promise<RunEnd> {
    this.#early.forEach(listener.onNotice);
    return give<RunEnd>(
      this.#host,
      { kind: 'run', ...order },
      environmentFor(this.project, env),
      listener,
      progress,
    );
  }

  /** Leaves it for the next `open`, so that a check and its run share one import. It holds no program open. */
  keep(): void {
    void kept.get(this.project.entry)?.close();
    kept.set(this.project.entry, this);
    this.#host.holdsProgram(false);
    this.#expiry = setTimeout(() => void this.close(), KEPT_MS).unref();
  }

  close(): Promise<void> {
    this.#withdraw();
    return this.#host.close();
  }

  #withdraw(): void {
    clearTimeout(this.#expiry);
    this.#host.holdsProgram(true);
    if (kept.get(this.project.entry) === this) kept.delete(this.project.entry);
  }
}

function environmentFor({ folder }: Project, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { TERMINATOR_WORKFLOW_ID: basename(folder), ...env, CI: 'true' };
}

async function give<Answer>(
  host: ScriptHost,
  order: Order,
  processEnv: NodeJS.ProcessEnv,
  { onNotice, serve }: Listener,
  progress: Progress,
): Promise<Partial<Answer> & { fault?: Fault }> {
  const job = { order, processEnv, filename: '<workflow>', endMark: `<end ${randomUUID()}>` };
  const { value, error, logs, stderr } = await host.run(
    job,
    async (request) => {
      if (request.handle !== NOTICES) return serve(request);
      onNotice(request.args[0] as Notice);
      return {};
    },
    progress,
  );
  // What went past `console`, such as the output of a program that it started.
  for (const message of [logs.join('\n'), stderr.join('\n')].filter(Boolean))
    onNotice({ kind: 'event', event: { type: 'log', level: 'info', message } });
  const fault = error && { message: error.message.replaceAll('script', 'workflow'), positions: [] };
  return { ...(value as Partial<Answer>), ...(fault && { fault }) };
}

function loadError({ entry }: Project, { message, positions: [at] }: Fault): AutomationError {
  const position = at && { ...at, file: shortPath(at.file) };
  const diagnostics = [{ level: 'error', message, position }];
  const place = position ? formatPosition(position) : shortPath(entry);
  return new AutomationError('InvalidFile', `${place}: ${message}`, { data: { diagnostics } });
}

function stampOf(files: string[]): string {
  return files.map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs).join();
}
