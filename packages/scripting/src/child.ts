import { AutomationError, systemCode } from '@terminator-kit/core';
import { type StartOptions, startProcess, type Supervised } from '@terminator-kit/process';

const STOP_GRACE_MS = 1000;
/** A program started in the background keeps the pipes open for as long as it likes. */
export const DRAIN_MS = 100;

/** Starts a shell or a script host. */
export async function startChild(
  command: string,
  args: string[],
  options: StartOptions,
): Promise<Supervised> {
  try {
    const running = startProcess(command, args, { ...options, graceMs: STOP_GRACE_MS });
    await running.started;
    return running;
  } catch (error) {
    if (systemCode(error) !== 'E2BIG') throw error;
    throw new AutomationError('InvalidArgument', 'The command or its env is too long for this system', {
      hint: 'Put long commands in a script_file, and pass large values to an engine script.',
    });
  }
}
