import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { AutomationError } from '../errors.ts';
import { PRIVATE_FILE, unlessMissing } from '../files/own-files.ts';
import { type Fingerprint, Fingerprints } from './fingerprints.ts';
import { localKey, seal, unseal } from './sealing.ts';
import type { Secrets } from './secrets.ts';

const FORMAT_VERSION = 1;

interface Entry {
  version: number;
  salt: string;
  prints: Fingerprint[];
}

/**
 * Carries what a run has masked to its later attempts, as hashes, a line for each value. A hash that can be
 * searched for quickly can also be guessed at quickly, so the lines are sealed with a key that is kept elsewhere.
 */
export class FingerprintFile {
  readonly #keyFolder: string;
  #key: Buffer | undefined;
  #salt = randomBytes(12).toString('base64url');
  readonly #stored = new Map<string, Fingerprint[]>();

  constructor(keyFolder: string) {
    this.#keyFolder = keyFolder;
  }

  /** Has `secrets` mask the file's values too. */
  recall(path: string, secrets: Secrets): void {
    const lines = unlessMissing(() => readFileSync(path, 'latin1'))?.split('\n') ?? [];
    // A line with no full stop was cut short by a kill, before its value could be used.
    for (const line of lines.filter((text) => text.endsWith('.'))) {
      const entry = unseal(line.slice(0, -1), this.#sealingKey()) as Entry | undefined;
      if (entry?.version !== FORMAT_VERSION) throw this.#unreadable(path);
      this.#salt = entry.salt;
      this.#stored.set(String(entry.prints[0]), entry.prints);
    }
    if (this.#stored.size === 0) return;
    const earlier = new Fingerprints(this.#salt);
    const known = new Set(secrets.known.map(({ text }) => String(earlier.of(text)[0])));
    const unknown = [...this.#stored].flatMap(([id, prints]) => (known.has(id) ? [] : prints));
    for (const print of unknown) earlier.add(print);
    if (unknown.length > 0) secrets.recall(earlier);
  }

  append(path: string, value: string): void {
    const prints = new Fingerprints(this.#salt).of(value);
    if (this.#stored.has(String(prints[0]))) return;
    const entry: Entry = { version: FORMAT_VERSION, salt: this.#salt, prints };
    appendFileSync(path, `\n${seal(entry, this.#sealingKey())}.`, PRIVATE_FILE);
  }

  #sealingKey(): Buffer {
    return (this.#key ??= createHash('sha256').update(localKey(this.#keyFolder)).digest());
  }

  #unreadable(path: string): AutomationError {
    return new AutomationError(
      'InvalidFile',
      `${path} says which values this run masks, and cannot be read with the key in ${this.#keyFolder}`,
      { hint: 'Recover the run where it was started. Or delete that file, and those values may be shown.' },
    );
  }
}
