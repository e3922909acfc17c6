import { describeFatalError, printable, toAutomationError } from '@terminator-kit/core';

/** What a command prints. With `json`, standard output is kept for the result alone. */
export class Terminal {
  /** Gets a copy of all that is said. */
  log: (text: string) => void = () => undefined;
  /** Takes a progress bar out of the way, which would else erase the line when it is redrawn. */
  around: (print: () => void) => void = (print) => print();
  readonly #json: boolean;

  constructor(json = false) {
    this.#json = json;
  }

  say(text: string): void {
    this.around(() => (this.#json ? console.error : console.log)(printable(text)));
    this.log(text);
  }

  warn(text: string): void {
    this.around(() => console.error(printable(text)));
    this.log(text);
  }

  /** Prints nothing unless JSON was asked for. */
  result(value: unknown): void {
    if (this.#json) console.log(JSON.stringify(value));
  }

  print({ warnings = [], lines, result }: { warnings?: string[]; lines: string[]; result: unknown }): void {
    for (const warning of warnings) this.warn(warning);
    for (const line of lines) this.say(line);
    this.result(result);
  }

  fail(error: unknown): void {
    const { code, message, hint, data } = toAutomationError(error);
    this.warn(describeFatalError(error));
    this.result({ status: 'failed', error_type: code, message, hint, ...data });
  }
}
