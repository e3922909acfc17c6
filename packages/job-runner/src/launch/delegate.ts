import {
  AutomationError,
  hasCode,
  messageOf,
  Progress,
  readSlice,
  TAIL_MARGIN_BYTES,
  tailOfOutput,
} from '@terminator-kit/core';
import { startProcess, variableOf, without } from '@terminator-kit/process';
import { type RunRecord, suggestCommand, type WorkflowRegistryService } from '@terminator-kit/run-registry';
import { closeSync, openSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { binDirectory } from './bin-directory.ts';
import { HandOff } from './hand-off.ts';
import { CALLER_IDENTITY, launchName } from './launchers.ts';

const REGISTRATION_MS = 60_000;
const POLL_MS = 20;
const LOG_BYTES = 4096;

export interface Delegation {
  registry: WorkflowRegistryService;
  /** With `{name}` and `{command}` still in it. */
  launchCommand: string;
  name?: string;
  cwd: string;
  /** The launch, to be repeated in the other process. */
  options: { env?: Record<string, string>; hostEnv?: NodeJS.ProcessEnv; terminal?: boolean };
  signal?: AbortSignal;
}

export interface Delegated {
  exitCode: number;
  output: string;
  record?: RunRecord;
}

/**
 * Has `launch-command` start the run elsewhere, and waits until it has registered there. With a terminal,
 * the command gets it and is waited for, since it may attach to what it opens.
 */
export async function delegateLaunch({
  registry,
  launchCommand,
  name,
  cwd,
  options,
  signal,
}: Delegation): Promise<Delegated> {
  const hostEnv: NodeJS.ProcessEnv = {
    ...(options.hostEnv ?? process.env),
    WORKFLOW_MCP_HOME: registry.home,
  };
  const handOff = new HandOff({ ...options, skipLaunch: true }, cwd, hostEnv);
  const env = without({ ...hostEnv, ...options.env }, CALLER_IDENTITY);
  const script = launchCommand.replace(/(?<!\$)\{(name|command)\}/g, (_, field) =>
    field === 'name' ? launchName(name) : handOff.script,
  );
  const logPath = join(handOff.directory, 'launcher.log');
  const log = openSync(logPath, 'w');
  const launcher = startProcess('bash', ['-c', script], {
    cwd,
    env: { ...env, PATH: [binDirectory(registry), variableOf(env, 'PATH')].join(delimiter) },
    stdio: options.terminal ? ['inherit', 'inherit', 'inherit'] : ['ignore', log, log],
    terminal: options.terminal ? 'shared' : undefined,
    independent: true,
  });
  closeSync(log);
  let exitCode: number | undefined;
  let complaint = '';
  const exited = launcher.exited.then(
    ({ code }) => void (exitCode = code ?? 1),
    (error: unknown) => void ([exitCode, complaint] = [1, messageOf(error)]),
  );
  const printed = (): string =>
    complaint || tailOfOutput(readSlice(logPath, LOG_BYTES + TAIL_MARGIN_BYTES).bytes, LOG_BYTES).text.trim();
  try {
    if (options.terminal) await Progress.run({ signal }, (progress) => progress.race(exited));
    await Progress.run({ signal, timeoutMs: REGISTRATION_MS }, (progress) =>
      progress.poll(POLL_MS, () => Boolean(handOff.answer() ?? exitCode)),
    );
    const { run, error } = handOff.answer() ?? {};
    const record = run && (await registry.readRun(run));
    if (record)
      return { exitCode: options.terminal ? (exitCode ?? 0) : 0, output: describeLaunch(record), record };
    throw new AutomationError(
      'LaunchFailed',
      error ?? `launch-command failed with exit code ${exitCode}\n${printed()}`.trim(),
    );
  } catch (error) {
    if (!handOff.taken && exitCode === undefined) await launcher.end();
    if (!hasCode(error, 'Timeout')) throw error;
    if (handOff.taken)
      return {
        exitCode: 0,
        output:
          'The launch was handed off, and has not registered yet. Look for it with: workflow-mcp list-workflow-statuses',
      };
    throw new AutomationError(
      'LaunchFailed',
      `launch-command did not start the run within ${REGISTRATION_MS / 1000} s\n${printed()}`.trim(),
      {
        hint: 'It must run {command}. To run here instead, add --skip-launch.',
      },
    );
  } finally {
    launcher.child.unref();
    handOff.discard();
  }
}

function describeLaunch(record: RunRecord): string {
  const { launcher } = record;
  return [
    `Started run ${record.runKey} in workspace ${record.workspace}.`,
    `Follow it: ${suggestCommand('logs', record, '--follow')}`,
    ...(launcher?.type === 'tmux'
      ? [`Attach to it: tmux attach -t ${launchName(launcher.sessionName)}`]
      : []),
  ].join('\n');
}
