import { continueLaunch, type RunOptions } from '@terminator-kit/job-runner';
import {
  assertLatest,
  namedRun,
  type RecoveryChoices,
  type RunFlags,
  withRecovery,
} from '@terminator-kit/job-tools';
import { runInTerminal } from './run-in-terminal.ts';

interface RecoverFlags extends RunFlags, RecoveryChoices {
  recoveryClaim?: string;
}

export async function recover(
  name: string,
  flags: RecoverFlags,
  secrets: Partial<RunOptions>,
): Promise<void> {
  const { registry, record } = await namedRun(name, flags);
  const decision = flags.review?.type;
  if (decision && decision !== 'resolve' && name !== record.runId && !flags.runId)
    await assertLatest(registry, record, decision);
  process.exitCode = await withRecovery(
    registry,
    record,
    { ...flags, claimId: flags.recoveryClaim },
    (options) => runInTerminal({ ...options, ...secrets, registry }),
  );
}

export async function takeOverLaunch(directory: string): Promise<void> {
  process.exitCode = await continueLaunch<RunOptions, number>(directory, (options, onRegistered) =>
    runInTerminal({ ...options, onRegistered }),
  );
}
