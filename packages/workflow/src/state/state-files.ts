import {
  AutomationError,
  dataDirectory,
  digestOf,
  isRecord,
  namesIn,
  parseJson,
  readTextFile,
} from '@terminator-kit/core';
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import type { Variables } from '../plan/variables.ts';

// state.json is the latest run's. Each run also writes runs/KEY.json, where KEY stands for its inputs.
// A file that is empty says that its run's state could not be saved.

export const STATE_VERSION = 1;
const MAX_STATE_BYTES = 500 * 1024 * 1024;
const DIGITS = 32;
const LATEST = 'state.json';

type Values = Record<string, unknown>;

export interface StateOwner {
  file?: string;
  /** Where the state goes, if not beside the file. */
  folder?: string;
  workflowId?: string;
}

function inDataFolder(name: string): string {
  return join(dataDirectory(), 'mediar', 'workflows', name.replace(/[\\/:]|^\.+$/g, '_'), LATEST);
}

/** Undefined for a sequence that has neither a file nor an id to be known by. */
export function statePath({ file, folder, workflowId }: StateOwner): string | undefined {
  if (workflowId) return inDataFolder(workflowId);
  return file && join(folder ?? dirname(file), '.mediar', 'workflows', parse(file).name, LATEST);
}

/** Falls back to where Terminator 0.24 keeps the state of a file in a folder below `workflows`. */
export function findState(owner: StateOwner): string | undefined {
  const folder = /[\\/]workflows[\\/]([^\\/]+)[\\/]/.exec(owner.file ?? '')?.[1];
  const places = [
    statePath(owner),
    statePath({ ...owner, workflowId: undefined }),
    folder && inDataFolder(folder),
  ];
  return places.find((place) => place && (existsSync(place) || isUnsaved(place)));
}

export function runsFolder(latest: string): string {
  return join(dirname(latest), 'runs');
}

export function runPath(latest: string, key: string): string {
  return join(runsFolder(latest), `${key}.json`);
}

export function runPaths(latest: string): string[] {
  const folder = runsFolder(latest);
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, name));
}

export function journalOf(path: string): string {
  return basename(path) === LATEST ? join(dirname(path), 'changes.jsonl') : `${path}l`;
}

/** Where a run that may not even empty the file says that the file is out of date. */
export function unsavedMarkOf(path: string): string {
  return join(dataDirectory(), 'terminator', 'unsaved', digestOf(path, DIGITS));
}

export function isUnsaved(path: string): boolean {
  const [state, mark] = [path, unsavedMarkOf(path)].map((one) => statSync(one, { throwIfNoEntry: false }));
  return state?.size === 0 || (mark !== undefined && mark.mtimeMs >= (state?.mtimeMs ?? 0));
}

/** The same text for the same value, whatever the order of its keys, and with `null` for a secret or none. */
export function comparable(variables: Variables, name: string, value: unknown): string {
  const withoutSecrets = (part: unknown, declared: Declared | undefined): unknown => {
    if (declared?.secret) return null;
    if (Array.isArray(part)) return part.map((item) => withoutSecrets(item, declared?.items));
    if (!isRecord(part)) return part ?? null;
    return Object.keys(part)
      .sort()
      .map((key) => ({
        [key]: withoutSecrets(part[key], declared?.properties?.get(key) ?? declared?.values),
      }));
  };
  return JSON.stringify(withoutSecrets(value, variables.get(name)));
}

type Declared = NonNullable<ReturnType<Variables['get']>>;

export function runKey(variables: Variables, values: Values): string {
  const names = Object.keys(values).sort();
  const pairs = names.map((name) => [name, comparable(variables, name, values[name])]);
  return digestOf(JSON.stringify(pairs.filter(([, text]) => text !== 'null')), DIGITS);
}

/** In a journal, the keys of a TypeScript workflow's `context.data` and `context.state` that have changed. */
export const CONTEXT_PATCH = '<context patch>';

export function patched(context: unknown, patch: unknown): Values {
  const [old, changed] = [context, patch].map((one) => Object(one) as Record<string, object>);
  return { data: { ...old?.data, ...changed?.data }, state: { ...old?.state, ...changed?.state } };
}

/** The file's content, with the changes in its journal applied to its `env`. */
export function readState(path: string): Values & { env: Values } {
  const refuse = (problem: string): never => {
    throw new AutomationError('InvalidFile', `The saved state in ${path} ${problem}`, {
      hint: 'Delete it, or run without start_from_step.',
    });
  };
  const read = (text: string): Values & { env: object } => {
    const state = parseJson(text) ?? refuse('is not JSON');
    if (isRecord(state) && Number(state.version) > STATE_VERSION) refuse('was written by a later release');
    return isRecord(state) && isRecord(state.env) ? { ...state, env: state.env } : refuse('has no "env"');
  };
  const state = read(readTextFile(path, MAX_STATE_BYTES));
  const journal = existsSync(journalOf(path))
    ? readTextFile(journalOf(path), MAX_STATE_BYTES, { mayBeCut: true })
    : '';
  // What follows the last newline was cut short by a kill.
  const changes = journal
    .split('\n')
    .slice(0, -1)
    .map(read)
    .filter((line) => line.revision === state.revision);
  const values = new Map<string, unknown>();
  for (const [key, value] of [state, ...changes].flatMap((part) => Object.entries(part.env))) {
    if (key === CONTEXT_PATCH) values.set('context', patched(values.get('context'), value));
    else values.set(key, value);
  }
  const env = Object.fromEntries(values);
  // Terminator keeps the inputs of a TypeScript workflow in its context.
  if (state.version === undefined && isRecord(env.context) && isRecord(env.context.variables))
    env.inputs ??= env.context.variables;
  return { ...state, env };
}
