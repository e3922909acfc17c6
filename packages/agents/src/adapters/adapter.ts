import { isRecord } from '@terminator-kit/core';
import type { ProgramResult } from '@terminator-kit/process';
import { homedir } from 'node:os';
import type { AgentEvent } from '../stream/events.ts';
import type { Count } from '../stream/tally.ts';

export interface AgentRequest {
  /** Never starts with a character that an agent takes for a command. */
  message: string;
  /** The conversation to go on with. */
  resume?: string;
  model?: string;
  /** The starts of the shell commands that it may run. */
  commands: string[];
  /** Folders beside the working directory in which it may edit. */
  folders: string[];
  /** Folders in which its commands must be able to write, such as caches. */
  toolFolders: string[];
  /** What is left of the budget. */
  usd?: number;
  /** The user's own arguments. */
  args: string[];
  env: NodeJS.ProcessEnv;
  /** A folder for files that last as long as the process. */
  scratch: string;
}

interface Invocation {
  args: string[];
  /** An undefined value takes the variable away. */
  env?: NodeJS.ProcessEnv;
  /** All of its stdin. */
  input: string;
}

export type Reading = Exclude<AgentEvent, { type: 'usage' }> | Count;

/** Follows one process. Each adapter declares the shape of its own records. */
export interface Translator {
  record: (record: never) => Reading[];
  /** For a line that is not JSON. Undefined leaves it as it is. */
  plain?: (line: string) => Reading[] | undefined;
  /** For a record of the conversation's own file. */
  journal?: (record: never) => Reading[];
}

export interface LoginProbe {
  env: NodeJS.ProcessEnv;
  cwd: string;
  /** Runs the agent's program. */
  ask(...args: string[]): Promise<ProgramResult>;
}

/** All that differs from one agent to the next. */
export interface Adapter {
  npmPackage: string;
  reportsCost: boolean;
  /** It is told what is left of the budget, and gives its cost only when it ends. */
  stopsAtCost?: boolean;
  /** Whether it is held to `commands`. */
  limitsCommands: boolean;
  invoke(request: AgentRequest): Invocation;
  translator(): Translator;
  /** The files in which it keeps that conversation. */
  findJournals?(conversation: string, env: NodeJS.ProcessEnv): string[];
  /** How to log in, when it is certain that nobody has. */
  missingLogin?(probe: LoginProbe): Promise<string | undefined>;
}

/** What commands are piped through. Claude Code allows these by itself. */
export const SHELL_HELPERS = ['cd', 'pwd', 'ls', 'echo', 'head', 'tail', 'grep', 'wc', 'mkdir'];

const TELLING_ARGUMENTS = [
  'command',
  'pattern',
  'file_path',
  'filePath',
  'path',
  'url',
  'query',
  'description',
];

/** The argument that says most about a tool call. */
export function detailOf(input: unknown): string {
  if (!isRecord(input) || Object.keys(input).length === 0) return '';
  const telling = TELLING_ARGUMENTS.map((name) => input[name]).find((value) => typeof value === 'string');
  return telling ?? JSON.stringify(input);
}

export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}

export function homeOf(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ?? homedir();
}

export function sum(...figures: (number | undefined)[]): number {
  return figures.reduce<number>((total, figure) => total + (figure ?? 0), 0);
}

/** Each agent has its own syntax for rules, in which these characters mean different things. */
export function allowFault(command: string): string | undefined {
  if (/^[^\s(),*?;&|][^\n(),*?;&|]*$/.test(command)) return undefined;
  return `"${command}" cannot be allowed. Give the first words of one command, such as "npm run e2e", with none of ( ) , * ? ; & |`;
}
