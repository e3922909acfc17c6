import { compareToFiles } from '@terminator-kit/compare';
import { Progress } from '@terminator-kit/core';
import { untilInterrupted } from '../interruption.ts';
import { Terminal } from './terminal.ts';

export interface CompareOptions {
  base: string;
  timeout?: number;
  json?: boolean;
}

const NOT_COMPARED = 2;

/** Gives the exit code. */
export function compare(sequence: string, { json, timeout, ...options }: CompareOptions): Promise<number> {
  const terminal = new Terminal(json);
  const request = { ...options, sequence, timeoutMs: timeout, say: (line: string) => terminal.warn(line) };
  return untilInterrupted(async (signal) => {
    try {
      const found = await Progress.run({ signal }, (progress) => compareToFiles(request, progress));
      terminal.say(found.text);
      terminal.result(found.comparison);
      return found.exitCode;
    } catch (error) {
      terminal.fail(error);
      return NOT_COMPARED;
    }
  }, NOT_COMPARED);
}
