import { describeError, Progress, toAutomationError } from '@terminator-kit/core';
import { Recorder, type Summary } from '@terminator-kit/recorder';
import { createRuntime } from '@terminator-kit/sdk';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { untilInterrupted } from '../interruption.ts';
import { Terminal } from './terminal.ts';

export interface RecordOptions {
  output: string;
  overwrite?: boolean;
  expect?: string[];
  hotkey?: string;
  scrolling?: boolean;
}

/** Gives the exit code. */
export function record(applications: string[], command: string[], options: RecordOptions): Promise<number> {
  const terminal = new Terminal();
  const [say, warn] = [terminal.say.bind(terminal), terminal.warn.bind(terminal)];
  const { registry, desktop, close } = createRuntime({ display: 'current', record: false, notify: warn });
  const settings = { ...options, path: resolve(options.output), applications, command, registry, say, warn };
  return untilInterrupted(async (signal) => {
    const interrupted = once(signal, 'abort');
    try {
      const recorder = await Progress.run({ signal }, async (progress) =>
        Recorder.start(await desktop(progress), settings, progress),
      );
      say('Press Ctrl+C here to finish.');
      await Promise.race([interrupted, recorder.broken]);
      return report(await recorder.stop(), options.output, terminal);
    } catch (error) {
      warn(describeError(error).replace('set overwrite', 'add --overwrite'));
      const { yaml } = toAutomationError(error).data;
      if (typeof yaml === 'string') say(yaml);
      return 1;
    } finally {
      await close();
    }
  });
}

function report(
  { path, steps, variables, secrets, failure }: Summary,
  file: string,
  terminal: Terminal,
): number {
  if (failure) terminal.warn(`The recording ended early: ${failure}`);
  if (!path) terminal.warn('Nothing was recorded, so nothing was saved.');
  else terminal.say(`Saved ${steps.length} ${steps.length === 1 ? 'step' : 'steps'} to ${file}.`);
  if (variables.length > 0) terminal.say(`Variables, for --inputs: ${variables.join(', ')}`);
  if (secrets.length > 0) terminal.say(`Not saved, so a replay must be given: ${secrets.join(', ')}`);
  return path && !failure ? 0 : 1;
}
