import { AutomationError } from '@terminator-kit/core';
import type { RunRequest } from '../protocol.ts';
import type { FleetClient } from './fleet-client.ts';
import { labelOf } from './run-label.ts';

interface IdUse {
  isBatch: boolean;
  /** The command that shows what has this id. */
  statusCommand: string;
}

/** Another submission's result must not pass for this one's. A batch's file may be corrected between rounds. */
export async function refuseOtherUse(
  fleet: FleetClient,
  id: string,
  request: RunRequest,
  { isBatch, statusCommand }: IdUse,
): Promise<void> {
  const [earlier, label] = [await fleet.earlierUse(id), labelOf(request)];
  if (!earlier) return;
  const wasBatch = earlier.row !== undefined;
  if (isBatch ? wasBatch && earlier.file === label.file : !wasBatch && earlier.digest === label.digest)
    return;
  const other = isBatch === wasBatch && earlier.file === label.file ? ' with other content or inputs' : '';
  throw new AutomationError(
    'Conflict',
    `The id ${id} was used for ${wasBatch ? 'rows' : 'a run'} of ${earlier.file}${other}. Nothing was sent.`,
    { hint: `Choose another --id, or look at that one: ${statusCommand}` },
  );
}
