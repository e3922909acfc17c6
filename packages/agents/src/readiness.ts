import { readSlice } from '@terminator-kit/core';
import { runProgram, variableOf } from '@terminator-kit/process';
import { realpathSync } from 'node:fs';
import { ADAPTERS, type AgentName } from './adapters/table.ts';

const SCRIPT_BYTES = 8192;

interface Place {
  env: NodeJS.ProcessEnv;
  cwd: string;
  signal?: AbortSignal;
  /** Its arguments may hold a login, or name another provider. */
  hasArguments: boolean;
}

export async function findProgram(agent: AgentName, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const { default: which } = await import('which');
  // Given no path, it would search our own.
  const path = variableOf(env, 'PATH');
  return (path && (await which(agent, { path }).catch(() => undefined))) || undefined;
}

/** Why the agent is certain not to start, and what to do about it. */
export async function whatIsMissing(agent: AgentName, place: Place): Promise<string | undefined> {
  const { env, cwd, signal, hasArguments } = place;
  const adapter = ADAPTERS[agent];
  const program = await findProgram(agent, env);
  if (!program)
    return `${agent} is not on the PATH. Install it with "npm install --global ${adapter.npmPackage}".`;
  if (hasArguments || isWrapper(program, adapter.npmPackage)) return undefined;
  const ask = (...args: string[]): ReturnType<typeof runProgram> =>
    runProgram(program, args, { env, cwd, signal });
  // If it cannot be asked, its step will show why.
  const advice = await adapter.missingLogin?.({ env, cwd, ask }).catch(() => undefined);
  return advice && `${agent} is not logged in. ${advice}`;
}

/** Somebody's own script may bring a login with it, and may take any arguments for a task. */
function isWrapper(program: string, npmPackage: string): boolean {
  const start = readSlice(program, SCRIPT_BYTES, 0).bytes.toString();
  return start.startsWith('#!') && !`${realpathSync(program)} ${start}`.includes(`${npmPackage}/`);
}
