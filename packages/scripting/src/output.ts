import { TAIL_MARGIN_BYTES, tailOfOutput } from '@terminator-kit/core';

const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/** What a process prints on one stream. Past the limit, the start is dropped: the end says how it went. */
export class Output {
  #chunks: Buffer[] = [];
  #bytes = 0;
  #dropped = 0;

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_OUTPUT_BYTES * 1.5) this.#trim();
  }

  /** The text so far, which is then forgotten. */
  take(): string {
    const { text, dropped } = tailOfOutput(this.#trim(), MAX_OUTPUT_BYTES);
    this.#dropped += dropped;
    const notice = this.#dropped > 0 ? `[the first ${this.#dropped} bytes were dropped]\n` : '';
    this.#chunks = [];
    this.#bytes = this.#dropped = 0;
    return notice + text;
  }

  #trim(): Buffer {
    const kept = Buffer.concat(this.#chunks).subarray(-(MAX_OUTPUT_BYTES + TAIL_MARGIN_BYTES));
    this.#dropped += this.#bytes - kept.length;
    this.#chunks = [kept];
    this.#bytes = kept.length;
    return kept;
  }
}

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}
