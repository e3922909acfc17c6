import { isRecord, readSlice } from '@terminator-kit/core';
import type { Usage } from '@terminator-kit/run-registry';
import type { Adapter, Reading, Translator } from '../adapters/adapter.ts';
import type { AgentEvent } from './events.ts';
import { type LineReader, lineReader } from './lines.ts';
import { Tally } from './tally.ts';

const JOURNAL_READ_BYTES = 1024 * 1024;

interface Listener {
  event(event: AgentEvent): void;
  /** A line that is no part of the stream, such as a warning. */
  plain(line: string): void;
}

/** Reads what one process of an agent prints. */
export class AgentStream {
  conversation: string | undefined;
  /** What it has said since its last tool call. */
  lastWords = '';
  /** Absent until it has said how it ended. */
  result: { error?: string } | undefined;
  /** Whether the model has answered at all. */
  hasReplied = false;
  readonly #adapter: Adapter;
  readonly #env: NodeJS.ProcessEnv;
  readonly #listener: Listener;
  readonly #translator: Translator;
  readonly #tally: Tally;
  readonly #journals = new Map<string, { offset: number; lines: LineReader }>();

  /** `before` is what the conversation has used so far. */
  constructor(adapter: Adapter, env: NodeJS.ProcessEnv, before: Usage, listener: Listener) {
    this.#adapter = adapter;
    this.#env = env;
    this.#listener = listener;
    this.#translator = adapter.translator();
    this.#tally = new Tally(before);
  }

  /** One for each of the process's outputs. */
  reader(): LineReader {
    return lineReader((line) => {
      const readings = translate(line, this.#translator.record) ?? this.#translator.plain?.(line);
      if (readings) for (const reading of readings) this.#take(reading);
      else this.#listener.plain(line);
    });
  }

  /** Call now and then, and at the end: some agents print no figure until they have finished. */
  readJournal(): void {
    const { journal } = this.#translator;
    if (!journal || this.conversation === undefined) return;
    if (this.#journals.size === 0) {
      for (const path of this.#adapter.findJournals?.(this.conversation, this.#env) ?? []) {
        const lines = lineReader((line) => translate(line, journal)?.forEach((one) => this.#take(one, true)));
        this.#journals.set(path, { offset: 0, lines });
      }
    }
    for (const [path, place] of this.#journals) {
      for (let bytes; (bytes = readSlice(path, JOURNAL_READ_BYTES, place.offset).bytes).length > 0;) {
        place.offset += bytes.length;
        place.lines.write(bytes);
      }
    }
  }

  /** A journal is read late, so a call that is found there came before the last words. */
  #take(reading: Reading, isLate = false): void {
    if (reading.type === 'count') {
      const usage = this.#tally.take(reading);
      return usage && this.#listener.event({ type: 'usage', usage });
    }
    if (!Object.values(reading).every((value) => value === undefined || typeof value === 'string')) return;
    if (reading.type === 'conversation') {
      // It goes into a command line and a file's name.
      if (this.conversation !== undefined || !/^\w[\w.-]*$/.test(reading.id ?? '')) return;
      this.conversation = reading.id;
    }
    if (reading.type === 'text') {
      if (!reading.text?.trim()) return;
      this.lastWords = `${this.lastWords}\n${reading.text}`.trim();
    }
    if (reading.type === 'tool' && !isLate) this.lastWords = '';
    if (reading.type === 'result') this.result = reading;
    this.hasReplied ||= reading.type === 'text' || reading.type === 'tool';
    this.#listener.event(reading);
  }
}

/** Undefined for a line that is not a record, or not of the shape that this release knows. */
function translate(line: string, read: Translator['record']): Reading[] | undefined {
  if (!line.startsWith('{')) return undefined;
  try {
    const record: unknown = JSON.parse(line);
    return isRecord(record) ? read(record as never) : undefined;
  } catch {
    return undefined;
  }
}
