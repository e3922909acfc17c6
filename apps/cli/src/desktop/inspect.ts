import { describeError, Progress } from '@terminator-kit/core';
import { type InspectOptions, printInspection } from '@terminator-kit/inspector';
import { createRuntime } from '@terminator-kit/sdk';
import { parseSelector } from '@terminator-kit/selector';
import { untilInterrupted } from '../interruption.ts';
import { type ConnectOptions, sessionOf } from './connection.ts';
import { Terminal } from './terminal.ts';

export type InspectFlags = InspectOptions & Pick<ConnectOptions, 'display' | 'session'>;

/** Gives the exit code. */
export function inspect(app: string | undefined, options: InspectFlags): Promise<number> {
  const terminal = new Terminal();
  const { display } = options;
  const session = sessionOf(options);
  const runtime = createRuntime({ display, record: false, notify: (text) => terminal.warn(text) });
  return untilInterrupted(async (signal) => {
    try {
      if (options.selector !== undefined) parseSelector(options.selector);
      if (session === undefined)
        await Progress.run({ signal }, async (progress) =>
          printInspection(await runtime.desktop(progress), app, options, terminal, progress),
        );
      else
        await (
          await import('@terminator-kit/verbs/join')
        ).inspectInSession(session, { app, options, display }, signal);
      return 0;
    } catch (error) {
      terminal.warn(describeError(error).replace('with open_application', 'first, or add --open'));
      return 1;
    } finally {
      await runtime.close();
    }
  });
}
