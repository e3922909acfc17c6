import { Progress } from '@terminator-kit/core';
import type { ServerFlags } from '@terminator-kit/fleet';
import { FleetClient } from '@terminator-kit/fleet/client';
import { untilInterrupted } from '../interruption.ts';
import { Terminal } from '../desktop/terminal.ts';

export type ClientFlags = ServerFlags & { json?: boolean };

export interface FleetCommand {
  terminal: Terminal;
  progress: Progress;
  connect<T>(work: (fleet: FleetClient) => Promise<T>): Promise<T>;
}

/** Runs a command that talks to the server. `work` gives the exit code. */
export async function runCommand(
  flags: ClientFlags,
  work: (command: FleetCommand) => Promise<number>,
): Promise<void> {
  const terminal = new Terminal(flags.json);
  process.exitCode = await untilInterrupted((signal) =>
    Progress.run({ signal }, (progress) =>
      work({ terminal, progress, connect: (use) => FleetClient.use(flags, progress, use) }),
    ).catch((error: unknown) => {
      if (signal.aborted) terminal.warn('Interrupted. What the server has been given goes on.');
      else terminal.fail(error);
      return signal.aborted ? 130 : 1;
    }),
  );
}
