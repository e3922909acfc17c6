import { type Concealer, messageOf, systemCode, writeAtomically } from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, rmSync, statSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  findState,
  journalOf,
  readState,
  runPath,
  runPaths,
  runsFolder,
  STATE_VERSION,
  type StateOwner,
  statePath,
  unsavedMarkOf,
} from './state-files.ts';

const SMALL_STATE_CHARS = 32_000;
const KEPT_RUNS = 1000;
/** Old runs are removed this many at a time, so that few runs pay for finding them. */
const SPARE_RUNS = 100;

interface SavedState {
  last_step_id: string | null;
  last_step_index: number;
  env: Record<string, unknown>;
}

/**
 * Saves a run's state after each step. Rewriting a large state every time would make a long run quadratic,
 * so its changes go to a journal until they add up to the size of the state itself.
 */
export class StateWriter {
  readonly #owner: StateOwner;
  readonly #latest: string | undefined;
  /** The run's own file and the latest, which another run may replace at any time. */
  readonly #paths: string[];
  readonly #concealer: Concealer;
  readonly #warn: (message: string) => void;
  /** Marks the journal lines that follow the state last written, so that those of another run are ignored. */
  #revision = '';
  #journalRoom = 0;
  #journaled: SavedState | undefined;

  constructor(
    owner: StateOwner,
    { concealer, stateKey }: { concealer: Concealer; stateKey: string },
    warn: (message: string) => void,
  ) {
    this.#owner = owner;
    this.#latest = statePath(owner);
    this.#paths = this.#latest ? [runPath(this.#latest, stateKey), this.#latest] : [];
    this.#concealer = concealer;
    this.#warn = warn;
  }

  /** A run that fails before it has saved anything must not be resumed with what an earlier one left. */
  begin(env: SavedState['env']): void {
    const earlier = this.#latest && findState(this.#owner);
    if (!earlier) return;
    this.#attempt((latest) => {
      if (!existsSync(runsFolder(latest))) keepUnkeyed(earlier, latest);
      this.#rewrite({ last_step_id: null, last_step_index: 0, env });
    });
  }

  save(state: SavedState, changes: SavedState['env']): void {
    this.#attempt(() => {
      if (this.#journalRoom <= 0) return this.#rewrite(state);
      const line = `${JSON.stringify({ revision: this.#revision, env: this.#concealer.conceal(changes) })}\n`;
      for (const path of this.#paths) appendFileSync(journalOf(path), line, { mode: 0o600 });
      this.#journalRoom -= line.length;
      this.#journaled = state;
    });
  }

  /** Leaves the whole state in one file. */
  finish(): void {
    this.#attempt(() => this.#journaled && this.#rewrite(this.#journaled));
    const latest = this.#latest;
    if (latest && this.#revision) succeeds(() => removeOldRuns(latest));
  }

  #rewrite(state: SavedState): void {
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
    for (const path of this.#paths) {
      writeAtomically(path, text);
      rmSync(journalOf(path), { force: true });
    }
    this.#journalRoom = text.length > SMALL_STATE_CHARS ? text.length : 0;
    this.#journaled = undefined;
  }

  #attempt(write: (latest: string) => void): void {
    if (!this.#latest) return;
    try {
      write(this.#latest);
    } catch (error) {
      this.#journalRoom = 0;
      this.#paths.forEach(markUnsaved);
      const reason = systemCode(error) ?? messageOf(error);
      this.#warn(
        `The state cannot be saved in ${dirname(this.#latest)}, so this run cannot be resumed: ${reason}`,
      );
    }
  }
}

/** Earlier releases, and Terminator, wrote state.json alone. One that cannot be read is of no use to a resume. */
function keepUnkeyed(earlier: string, latest: string): void {
  let text = '';
  if (succeeds(() => (text = JSON.stringify(readState(earlier)))))
    writeAtomically(runPath(latest, 'earlier'), text);
}

/** Emptying a file needs no room on the disk. Where even that is refused, the mark goes elsewhere. */
function markUnsaved(path: string): void {
  if (!succeeds(() => truncateSync(path))) succeeds(() => writeAtomically(unsavedMarkOf(path), ''));
}

function removeOldRuns(latest: string): void {
  const paths = runPaths(latest);
  if (paths.length <= KEPT_RUNS + SPARE_RUNS) return;
  const byAge = paths.map((path) => ({ path, at: statSync(path).mtimeMs })).sort((a, b) => b.at - a.at);
  for (const { path } of byAge.slice(KEPT_RUNS))
    for (const file of [path, journalOf(path)]) rmSync(file, { force: true });
}

function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
