import { characterStart, type Secrets, SplitSecrets, tailOf, wholeCharacters } from '@terminator-kit/core';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';

const TAIL_LENGTH = 64 * 1024;
/** A longer line is shown in pieces, and is no workflow command. */
const MAX_LINE_LENGTH = 1024 * 1024;
/** Room for enough of a secret to be recognised, however it is escaped and coloured. */
const UNSHOWN_LENGTH = 4096;

export interface OutputSink {
  masker: Secrets;
  /** Gives what to show for a line that may be a workflow command. */
  interpret(line: string): string;
  show(text: string): unknown;
}

/** Turns a step's bytes into masked lines, and keeps the last of them. */
export class StepOutput {
  readonly #sink: OutputSink;
  readonly #split: SplitSecrets;
  /** Bytes, since text that outlived each collection would make the heap grow. */
  #recent: Buffer | undefined;
  #recentLength = 0;

  constructor(sink: OutputSink) {
    this.#sink = sink;
    this.#split = new SplitSecrets(sink.masker);
  }

  /** Each stream has its own reader, so that their unfinished lines do not mix. */
  reader(): { write(chunk: Buffer): unknown; end(): void } {
    const decoder = new StringDecoder('utf8');
    let pending = '';
    // Grows while all that is pending is one secret, so that it is not searched again for each chunk.
    let held = 0;
    return {
      write: (chunk) => {
        const text = decoder.write(chunk);
        const lineEnd = text.lastIndexOf('\n') + 1;
        if (lineEnd > 0) {
          const lines = pending + text.slice(0, lineEnd);
          pending = text.slice(lineEnd);
          held = 0;
          return this.#takeLines(lines);
        }
        pending += text;
        // Only what may be a command is worth holding for long.
        if (pending.length < held + TAIL_LENGTH) return undefined;
        if (pending.length < MAX_LINE_LENGTH && pending.startsWith('::')) return undefined;
        const cut = this.#showable(pending);
        held = cut > 0 ? 0 : 2 * pending.length;
        const piece = pending.slice(0, cut);
        pending = pending.slice(cut);
        return this.print(piece);
      },
      end: () => {
        const rest = pending + decoder.end();
        pending = '';
        if (rest !== '') this.#takeLines(`${rest}\n`);
      },
    };
  }

  print(text: string): unknown {
    if (text === '') return undefined;
    const masked = this.#sink.masker.maskText(text);
    // Room for the tail, and for as many characters again at three bytes each.
    const recent = (this.#recent ??= Buffer.allocUnsafe(4 * TAIL_LENGTH));
    const latest = tailOf(masked, TAIL_LENGTH);
    if (this.#recentLength + 3 * latest.length > recent.length) {
      this.#recentLength = recent.copy(recent, 0, this.#recentLength - TAIL_LENGTH, this.#recentLength);
    }
    this.#recentLength += recent.write(latest, this.#recentLength);
    return this.#sink.show(masked);
  }

  tail(lineCount: number): string {
    const bytes = this.#recent?.subarray(Math.max(0, this.#recentLength - TAIL_LENGTH), this.#recentLength);
    const text = stripVTControlCharacters(bytes?.toString('utf8', wholeCharacters(bytes).start) ?? '');
    return this.#sink.masker.maskText(text).trimEnd().split('\n').slice(-lineCount).join('\n');
  }

  /** How much of an unfinished line can be shown: not its end, which may be the start of a secret. */
  #showable(line: string): number {
    const at = characterStart(line, line.length - UNSHOWN_LENGTH);
    const start = this.#sink.masker.around(line, at)?.start ?? at;
    // Only a secret such as "aaaa", repeated without end, is this long.
    return line.length - start > 4 * MAX_LINE_LENGTH ? at : start;
  }

  #takeLines(lines: string): unknown {
    const mayCommand = lines.includes('::') || lines.includes('##[');
    const shown = mayCommand ? lines.replace(/[^\n]*\n/g, (line) => this.#sink.interpret(line)) : lines;
    return this.print(this.#split.mask(shown));
  }
}
