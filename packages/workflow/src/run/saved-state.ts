import {
  AutomationError,
  type Concealer,
  dataDirectory,
  isRecord,
  messageOf,
  readTextFile,
  systemCode,
  writeAtomically,
} from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';

const STATE_VERSION = 1;
const SMALL_STATE_CHARS = 32_000;
const MAX_STATE_BYTES = 500 * 1024 * 1024;

export interface StateOwner {
  file?: string;
  workflowId?: string;
}

interface SavedState {
  last_step_id: string | null;
  last_step_index: number;
  env: Record<string, unknown>;
}

function inDataFolder(name: string): string {
  return join(dataDirectory(), 'mediar', 'workflows', name.replace(/[\\/:]|^\.+$/g, '_'), 'state.json');
}

/** Undefined for a sequence that has neither a file nor an id to be known by. */
function statePath({ file, workflowId }: StateOwner): string | undefined {
  if (workflowId) return inDataFolder(workflowId);
  return file && join(dirname(file), '.mediar', 'workflows', parse(file).name, 'state.json');
}

function journalOf(path: string): string {
  return join(dirname(path), 'changes.jsonl');
}

/**
 * Saves a run's state after each step. Rewriting a large state every time would make a long run quadratic,
 * so its changes go to a journal until they add up to the size of the state itself.
 */
export class StateWriter {
  readonly #owner: StateOwner;
  readonly #path: string | undefined;
  readonly #concealer: Concealer;
  readonly #warn: (message: string) => void;
  /** Marks the journal lines that follow the state last written, so that those of a killed run are ignored. */
  #revision = '';
  #journalRoom = 0;
  #journaled: SavedState | undefined;

  constructor(owner: StateOwner, concealer: Concealer, warn: (message: string) => void) {
    this.#owner = owner;
    this.#path = statePath(owner);
    this.#concealer = concealer;
    this.#warn = warn;
  }

  save(state: SavedState, changes: SavedState['env']): void {
    this.#attempt((path) => {
      if (this.#journalRoom <= 0) return this.#rewrite(path, state);
      const line = `${JSON.stringify({ revision: this.#revision, env: this.#concealer.conceal(changes) })}\n`;
      appendFileSync(journalOf(path), line, { mode: 0o600 });
      this.#journalRoom -= line.length;
      this.#journaled = state;
    });
  }

  /** Leaves the whole state in its one file. */
  finish(): void {
    this.#attempt((path) => this.#journaled && this.#rewrite(path, this.#journaled));
  }

  #rewrite(path: string, state: SavedState): void {
    this.#revision = randomUUID();
    const text = JSON.stringify({
      version: STATE_VERSION,
      revision: this.#revision,
      last_updated: new Date().toISOString(),
      workflow_id: this.#owner.workflowId ?? null,
      workflow_file: this.#owner.file ?? null,
      ...state,
      env: this.#concealer.conceal(state.env),
    });
    writeAtomically(path, text);
    rmSync(journalOf(path), { force: true });
    this.#journalRoom = text.length > SMALL_STATE_CHARS ? text.length : 0;
    this.#journaled = undefined;
  }

  #attempt(write: (path: string) => void): void {
    if (!this.#path) return;
    try {
      write(this.#path);
    } catch (error) {
      this.#journalRoom = 0;
      const reason = systemCode(error) ?? messageOf(error);
      this.#warn(
        `The state cannot be saved in ${dirname(this.#path)}, so this run cannot be resumed: ${reason}`,
      );
    }
  }
}

/** Falls back to where Terminator 0.24 keeps the state of a file in a folder below `workflows`. */
export function readSavedEnv(owner: StateOwner): Record<string, unknown> | undefined {
  const folder = /[\\/]workflows[\\/]([^\\/]+)[\\/]/.exec(owner.file ?? '')?.[1];
  const places = [statePath(owner), statePath({ file: owner.file }), folder && inDataFolder(folder)];
  const path = places.find((place) => place && existsSync(place));
  if (!path) return undefined;
  const refuse = (problem: string): never => {
    throw new AutomationError('InvalidFile', `The saved state in ${path} ${problem}`, {
      hint: 'Delete it, or run without start_from_step.',
    });
  };
  const read = (text: string): Record<string, unknown> & { env: object } => {
    let state: unknown;
    try {
      state = JSON.parse(text);
    } catch {
      refuse('is not JSON');
    }
    if (isRecord(state) && Number(state.version) > STATE_VERSION) refuse('was written by a later release');
    return isRecord(state) && isRecord(state.env) ? { ...state, env: state.env } : refuse('has no "env"');
  };
  const { revision, env } = read(readTextFile(path, MAX_STATE_BYTES));
  const journal = existsSync(journalOf(path))
    ? readTextFile(journalOf(path), MAX_STATE_BYTES, { mayBeCut: true })
    : '';
  // What follows the last newline was cut short by a kill.
  const changes = journal
    .split('\n')
    .slice(0, -1)
    .map(read)
    .filter((line) => line.revision === revision);
  return Object.fromEntries([{ env }, ...changes].flatMap((part) => Object.entries(part.env)));
}
