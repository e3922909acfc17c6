import { endFamilies, identifyChild } from '@terminator-kit/process';
import { commandPath, Progress } from '@terminator-kit/core';
import { type ChildProcess, spawn } from 'node:child_process';
import { temporaryHome } from './home.ts';

export type Bin = 'terminator' | 'terminator-mcp-agent' | 'workflow-mcp';

export interface RunOptions {
  /** The whole environment. Left out, that of a new temporary home. */
  env?: NodeJS.ProcessEnv;
  /** Left out, the environment's HOME. */
  cwd?: string;
  /** Written to stdin, which is then closed. `null` keeps it open. */
  input?: string | null;
  timeoutMs?: number;
}

export interface Finished {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface Started {
  child: ChildProcess;
  finished: Promise<Finished>;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  /** Waits until stdout or stderr matches. */
  printed(pattern: RegExp): Promise<RegExpExecArray>;
  /** Ends its process group. */
  stop(): Promise<Finished>;
}

export function start(command: string, args: string[], options: RunOptions = {}): Started {
  const { env = temporaryHome().env, cwd = env.HOME, input = '', timeoutMs = 110_000 } = options;
  // Not supervised, or what the command wrongly leaves running would be ended for it.
  const child = spawn(command, args, { env, cwd, detached: true });
  const group = { ...identifyChild(child.pid ?? 0), shallow: true };
  const output = { stdout: '', stderr: '' };
  child.stdout!.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr!.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin!.on('error', () => undefined);
  if (input !== null) child.stdin!.end(input);
  const timer = setTimeout(() => void endFamilies([group]), timeoutMs);
  let ended = false;
  const finished = new Promise<Finished>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
  }).finally(() => {
    ended = true;
    clearTimeout(timer);
  });
  const printed = (pattern: RegExp) =>
    eventually(() => {
      const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
      if (match || !ended) return match ?? undefined;
      throw new Error('It has ended');
    }).catch(({ code, message }) => {
      const cause = code === 'Timeout' ? 'Time is up' : message;
      throw new Error(`${command} did not print ${pattern}. ${cause}:\n${output.stdout}${output.stderr}`);
    });
  const stop = async () => {
    if (!ended) await endFamilies([group]);
    return finished;
  };
  return { child, finished, output, printed, stop };
}

export const run = (command: string, args: string[], options?: RunOptions) =>
  start(command, args, options).finished;

/** Starts a command from dist/. */
export const startBin = (bin: Bin, args: string[], options?: RunOptions) =>
  start(process.execPath, [commandPath(bin), ...args], options);

export const runBin = (bin: Bin, args: string[], options?: RunOptions) =>
  startBin(bin, args, options).finished;

/** Gives stdout, and throws with the output if the command failed. */
export async function succeeded(running: Promise<Finished>): Promise<string> {
  const { code, signal, stdout, stderr } = await running;
  if (code !== 0) throw new Error(`The command ended with ${code ?? signal}:\n${stdout}${stderr}`);
  return stdout;
}

/** Polls until `probe` gives something other than `undefined` or `false`. */
export function eventually<T>(
  probe: () => Promise<T | undefined | false> | T | undefined | false,
  timeoutMs = 60_000,
): Promise<T> {
  return Progress.run({ timeoutMs, what: `Waiting for ${probe}` }, (progress) => progress.poll(20, probe));
}
