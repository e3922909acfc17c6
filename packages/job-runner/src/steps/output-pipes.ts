import { outputOf, runProgram } from '@terminator-kit/process';
import { closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';

const READ_BYTES = 64 * 1024;

export interface OutputPipe {
  /** Each chunk is valid only during its `data` event. */
  reader: Socket;
  /** For the child; close it once the child has it. */
  writer: number;
}

/**
 * Node gives a child sockets for its output, and on Linux a socket cannot be opened as /dev/stdout or
 * /dev/stderr. Scripts do that all the time, so steps get named pipes, which are reused once closed.
 */
export class OutputPipes {
  readonly #directory: string;
  readonly #free: string[] = [];
  #count = 0;
  #buffer: Buffer | undefined;

  constructor(directory: string) {
    this.#directory = directory;
  }

  async open(): Promise<OutputPipe | undefined> {
    if (process.platform !== 'linux') return undefined;
    const path = this.#free.pop() ?? (await this.#create());
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    let writer: number;
    try {
      writer = openSync(path, constants.O_WRONLY);
    } catch (error) {
      closeSync(descriptor);
      throw error;
    }
    // A new buffer for each read would pile up faster than it is collected.
    const buffer = (this.#buffer ??= Buffer.allocUnsafe(READ_BYTES));
    const callback = (size: number): boolean => (reader.emit('data', buffer.subarray(0, size)), true);
    const reader: Socket = new Socket({
      fd: descriptor,
      readable: true,
      writable: false,
      onread: { buffer, callback },
    });
    reader.once('end', () => this.#free.push(path));
    return { reader, writer };
  }

  async #create(): Promise<string> {
    const path = join(this.#directory, `output-${this.#count++}`);
    outputOf('mkfifo', await runProgram('mkfifo', ['-m', '600', path]));
    return path;
  }
}
