import { describeError, printable, toAutomationError } from '@terminator-kit/core';
import type { Remark } from '@terminator-kit/session';
import { inShellWords } from './wording.ts';

/** What one command prints. With `--json`, standard output holds the result alone. */
export class Output {
  readonly json: boolean;
  readonly #remark: (remark: Remark) => void;

  constructor(remark: (remark: Remark) => void, words: readonly string[] = []) {
    this.#remark = remark;
    this.json = (words.includes('--') ? words.slice(0, words.indexOf('--')) : words).includes('--json');
  }

  say(text: string): void {
    if (text !== '') this.#remark({ out: `${printable(text)}\n` });
  }

  warn(text: string): void {
    this.#remark({ err: `${printable(text)}\n` });
  }

  result(data: object, text: string): void {
    if (this.json) this.#remark({ out: `${JSON.stringify(data)}\n` });
    else this.say(text);
  }

  fail(error: unknown): void {
    const { code, message, hint, data } = toAutomationError(error);
    this.warn(`error: ${describeFailure(error)}`);
    this.result({ status: 'failed', error_type: code, message, hint, ...data }, '');
  }
}

export function describeFailure(error: unknown): string {
  const { code, data } = toAutomationError(error);
  const text = inShellWords(describeError(error));
  const lines = [code === 'StaleIndex' ? text.replace(/(^|no |at |so )#(?=\d)/g, '$1@') : text];
  if (typeof data.ui_diff === 'string' && data.ui_diff !== '') lines.push(data.ui_diff);
  if (data.delivered) lines.push('The input was sent: look before you repeat it.');
  return lines.join('\n');
}
