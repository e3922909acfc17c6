import {
  deserializeMessage,
  type JSONRPCMessage,
  ProtocolErrorCode,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import type { Readable, Writable } from 'node:stream';
import { MAX_MESSAGE_BYTES } from './service.ts';

const NEWLINE = 10;

/**
 * MCP's stdio framing. The SDK's own passes over a line that is not JSON, so its sender waits for ever, and
 * drops the replies to piped-in requests as soon as the input ends.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #onProblem: (message: string, fatal: boolean) => void;
  #parts: Buffer[] = [];
  #bytes = 0;

  constructor(input: Readable, output: Writable, onProblem: (message: string, fatal: boolean) => void) {
    this.#input = input;
    this.#output = output;
    this.#onProblem = onProblem;
  }

  async start(): Promise<void> {
    this.#input.on('data', this.#read);
  }

  async close(): Promise<void> {
    this.#input.off('data', this.#read).pause();
    this.onclose?.();
  }

  /** A failed write is reported by the stream's own `error` event. */
  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => this.#output.write(serializeMessage(message), () => resolve()));
  }

  readonly #read = (chunk: Buffer): void => {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      this.#parts.push(chunk.subarray(start, end));
      this.#bytes += end - start;
      start = end;
      if (this.#bytes > MAX_MESSAGE_BYTES) {
        this.#input.off('data', this.#read);
        return this.#refuse(`A message may hold at most ${MAX_MESSAGE_BYTES} bytes`, true);
      }
      if (chunk[end - 1] === NEWLINE) this.#deliver();
    }
  };

  #deliver(): void {
    const line = Buffer.concat(this.#parts).toString().trim();
    this.#parts = [];
    this.#bytes = 0;
    if (line === '') return;
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line);
    } catch {
      // A parser's message quotes its input, which may hold a secret.
      return this.#refuse('A line of input was not a JSON-RPC message', false);
    }
    this.onmessage?.(message);
  }

  #refuse(message: string, fatal: boolean): void {
    void this.send({ jsonrpc: '2.0', error: { code: ProtocolErrorCode.ParseError, message } });
    this.#onProblem(message, fatal);
  }
}
