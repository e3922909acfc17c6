import { AutomationError, type DataPiece } from '@terminator-kit/core';

/** Stands for a piece of data in a command's outline. No command can hold it otherwise. */
export const HOLE = '\0';

export interface FilledCommand {
  command: string;
  /** To add to the environment, which is how data reaches a shell without being parsed by it. */
  variables: Record<string, string>;
  flags?: string[];
}

/** Reads a command's outline from left to right, and collects what the shell is given in its place. */
export class Rewriter {
  readonly variables: Record<string, string> = {};
  command = '';
  at = 0;
  readonly outline: string;
  readonly #pieces: Map<number, DataPiece>;

  constructor(outline: string, pieces: DataPiece[]) {
    this.outline = outline;
    this.#pieces = new Map(pieces.map((piece) => [piece.at, piece]));
  }

  get done(): boolean {
    return this.at >= this.outline.length;
  }

  /** Moves past the sticky `pattern`, if it comes next. */
  skip(pattern: RegExp): RegExpExecArray | null {
    const found = this.peek(pattern);
    this.at += found?.[0].length ?? 0;
    return found;
  }

  peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.outline);
  }

  /** The same, and passes it on as it is or as `replacement`. */
  copy(pattern: RegExp, replacement?: string): RegExpExecArray | null {
    const found = this.skip(pattern);
    if (found) this.command += replacement ?? found[0];
    return found;
  }

  /** Moves past the piece of data that comes next, if one does. */
  takePiece(): DataPiece | undefined {
    const piece = this.#pieces.get(this.at);
    if (piece) this.at++;
    return piece;
  }

  /** The name of a variable that holds `text`. */
  bind({ index, text }: DataPiece, value = text): string {
    const name = `TERMINATOR_VALUE_${index + 1}`;
    this.variables[name] = value;
    return name;
  }
}

/** Such text means the same to every shell, wherever it stands. */
export function isPlainNumber(text: string): boolean {
  return /^-?(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?$/.test(text);
}

export function refuse({ text }: DataPiece, reason: string): never {
  throw new AutomationError('InvalidArgument', `The value ${JSON.stringify(text)} ${reason}`, {
    hint: 'The command was not run.',
  });
}
