import { digestOf, movePath, namesIn, PRIVATE_FOLDER, readJson, unlessMissing } from '@terminator-kit/core';
import { removeOnDeath, withLock } from '@terminator-kit/process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ENTRY_FILE = 'entry.json';
const MAX_IDLE_MS = 7 * 24 * 3_600_000;

/** A path outside the job's folder. */
export interface HostPath {
  path: string;
  /** Of the names, sizes and times in it. */
  digest: string;
  /** The job made it. What the person had there before is never copied. */
  archive?: string;
}

export interface Entry {
  version: 1;
  key: string;
  /** Stands for the repository and the `path` input. Only a step with the same one sees the entry. */
  family: string;
  ref: string;
  /** The job's folder, if the files mention it, as a Python environment's do: they work only there. */
  boundTo?: string;
  /** For a key that names the commit, which uncommitted edits do not change: what stands for the files it was built from. */
  sources?: string[];
  hostPaths: HostPath[];
}

export interface StoredEntry extends Entry {
  folder: string;
  savedAt: number;
}

export function idOf(...parts: unknown[]): string {
  return digestOf(JSON.stringify(parts), 32);
}

/** The entries of every repository, under one limit of size. */
export class CacheStore {
  readonly #root: string;
  readonly #maxBytes: number;

  constructor(root: string, maxBytes: number) {
    this.#root = root;
    this.#maxBytes = maxBytes;
  }

  /** Newest first. */
  entriesOf(family: string): StoredEntry[] {
    return this.#folders(family)
      .flatMap((folder) => {
        const entry = readJson<Entry>(join(folder, ENTRY_FILE));
        const savedAt = unlessMissing(() => statSync(join(folder, ENTRY_FILE)).mtimeMs);
        return entry?.version === 1 && savedAt ? { ...entry, folder, savedAt } : [];
      })
      .sort((first, second) => second.savedAt - first.savedAt);
  }

  markUsed({ folder }: StoredEntry): void {
    const now = new Date();
    unlessMissing(() => utimesSync(folder, now, now));
  }

  /** `fill` writes the archives into a folder and describes them. Gives their size. */
  async add(fill: (folder: string) => Promise<Entry>, signal: AbortSignal): Promise<number> {
    const draft = join(this.#root, 'drafts', randomUUID());
    const withdraw = removeOnDeath(draft);
    try {
      mkdirSync(draft, PRIVATE_FOLDER);
      const entry = await fill(draft);
      const bytes = sizeOf(draft);
      if (bytes > this.#maxBytes)
        throw new Error(
          `it takes ${megabytes(bytes)}, and the whole cache may take ${megabytes(this.#maxBytes)}`,
        );
      writeFileSync(join(draft, ENTRY_FILE), JSON.stringify(entry));
      const folder = join(
        this.#root,
        'entries',
        `${entry.family}-${idOf(entry.key, entry.ref, entry.boundTo)}`,
      );
      const enter = (): void => {
        mkdirSync(join(this.#root, 'entries'), PRIVATE_FOLDER);
        remove(folder);
        this.#evict(this.#maxBytes - bytes);
        movePath(draft, folder);
      };
      await withLock(join(this.#root, 'lock'), enter, { signal });
      return bytes;
    } finally {
      rmSync(draft, { recursive: true, force: true });
      withdraw();
    }
  }

  #folders(family = ''): string[] {
    const entries = join(this.#root, 'entries');
    return namesIn(entries).flatMap((name) => (name.startsWith(family) ? join(entries, name) : []));
  }

  /** Keeps the most recently used entries that fit. */
  #evict(room: number): void {
    const byUse = this.#folders()
      .map((folder) => ({ folder, usedAt: statSync(folder).mtimeMs }))
      .sort((first, second) => second.usedAt - first.usedAt);
    for (const { folder, usedAt } of byUse) {
      room -= sizeOf(folder);
      if (room < 0 || Date.now() - usedAt > MAX_IDLE_MS) remove(folder);
    }
  }
}

/** The description goes first, so that a half-removed entry is no entry. */
function remove(folder: string): void {
  unlessMissing(() => rmSync(join(folder, ENTRY_FILE), { force: true }));
  rmSync(folder, { recursive: true, force: true });
}

function sizeOf(folder: string): number {
  const archives = namesIn(folder).filter((name) => name !== ENTRY_FILE);
  return archives.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
}

export function megabytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
