import {
  cancelSubmission,
  describeOverview,
  describeStanding,
  overviewOf,
  standingOf,
} from '@terminator-kit/fleet/client';
import { outageWarning } from './advice.ts';
import { type ClientFlags, runCommand } from './with-fleet.ts';

export function showStatus(id: string | undefined, flags: ClientFlags): Promise<void> {
  return runCommand(flags, async ({ terminal, connect }) => {
    if (id === undefined) terminal.print(describeOverview(await connect(overviewOf)));
    else terminal.print(describeStanding(await connect((fleet) => standingOf(fleet, id))));
    return 0;
  });
}

export function cancel(id: string, flags: ClientFlags): Promise<void> {
  return runCommand(flags, async ({ terminal, connect }) => {
    const standing = await connect((fleet) => cancelSubmission(fleet, id, outageWarning(terminal)));
    terminal.print(describeStanding(standing));
    return 0;
  });
}
