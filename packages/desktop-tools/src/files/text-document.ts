import { AutomationError, decodeText, encodeLike, readBytes, replaceFile } from '@terminator-kit/core';
import { existsSync, statSync } from 'node:fs';

/** A file's text, and the means to write it back in the encoding that it came in. */
export class TextDocument {
  readonly path: string;
  readonly text: string;
  readonly #bytes: Buffer;

  private constructor(path: string, bytes: Buffer) {
    this.path = path;
    this.text = decodeText(bytes, path);
    this.#bytes = bytes;
  }

  static open(path: string, whenMissing: 'fail' | 'empty' = 'fail'): TextDocument {
    const stats = existsSync(path) ? statSync(path) : undefined;
    if (!stats && whenMissing === 'empty') return new TextDocument(path, Buffer.alloc(0));
    // A pipe or a device would block the call for ever.
    if (stats && !stats.isFile())
      throw new AutomationError(
        'InvalidFile',
        `${path} is ${stats.isDirectory() ? 'a folder' : 'not a plain file'}`,
      );
    return new TextDocument(path, readBytes(path));
  }

  /** `text` with this file's kind of line ending. */
  withOwnLineEnds(text: string): string {
    const own = /\r?\n/.exec(this.text)?.[0];
    return own ? text.replace(/\r?\n/g, own) : text;
  }

  save(text: string): void {
    replaceFile(this.path, encodeLike(this.#bytes, text));
  }
}

/** Lines without their endings. A final line break starts no further line. */
export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}
