import { AutomationError, decodeText, PRIVATE_FILE } from '@terminator-kit/core';
import { closeSync, fstatSync, openSync, readSync, unlinkSync } from 'node:fs';

/** Takes what steps print for us to read. It may hold secrets, so the file loses its name before it is written. */
export class NamelessOutput {
  readonly descriptor: number;

  constructor(path: string) {
    this.descriptor = openSync(path, 'a+', PRIVATE_FILE.mode);
    unlinkSync(path);
  }

  /** `what` names it in errors. */
  read(what: string, maxBytes: number): string {
    const { size } = fstatSync(this.descriptor);
    if (size > maxBytes)
      throw new AutomationError('InvalidFile', `${what} is larger than ${maxBytes / 1024 / 1024} MiB`);
    const bytes = Buffer.alloc(size);
    return decodeText(bytes.subarray(0, readSync(this.descriptor, bytes, 0, size, 0)), what);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
