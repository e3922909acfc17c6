import { formatTable, localTime } from '@terminator-kit/core';
import { isGood } from '@terminator-kit/fleet';
import {
  type BatchState,
  cancelSubmission,
  type FleetClient,
  overviewOf,
  type RunState,
  standingOf,
} from '@terminator-kit/fleet/client';
import type { Terminal } from '../desktop/terminal.ts';
import { asJson, describeRow, outageWarning, printRun } from './describe.ts';
import { type ClientFlags, runCommand } from './with-fleet.ts';

const ROWS_SHOWN = 50;

export function showStatus(id: string | undefined, flags: ClientFlags): Promise<void> {
  return runCommand(flags, ({ terminal, connect }) =>
    connect(async (fleet) => {
      if (id === undefined) await printOverview(fleet, terminal);
      else printStanding(terminal, await standingOf(fleet, id));
      return 0;
    }),
  );
}

export function cancel(id: string, flags: ClientFlags): Promise<void> {
  return runCommand(flags, async ({ terminal, connect }) => {
    printStanding(terminal, await connect((fleet) => cancelSubmission(fleet, id, outageWarning(terminal))));
    return 0;
  });
}

function printStanding(terminal: Terminal, standing: RunState | BatchState): void {
  if (!('states' in standing)) return printRun(terminal, standing);
  const { id, file, status, counts, states } = standing;
  const tally = Object.entries(counts).map(([name, count]) => `${count} ${name.replaceAll('_', ' ')}`);
  terminal.say(`${id}: ${status}: ${tally.join(', ')}`);
  const notable = states.filter((state) => !isGood(state) && state.attempts > 0);
  for (const state of notable.slice(0, ROWS_SHOWN)) terminal.say(describeRow(state));
  if (notable.length > ROWS_SHOWN) terminal.say(`(${notable.length - ROWS_SHOWN} more with --json)`);
  terminal.result({ id, file, status, counts, rows: states.map(asJson) });
}

async function printOverview(fleet: FleetClient, terminal: Terminal): Promise<void> {
  const { workers, submissions } = await overviewOf(fleet);
  const { queue } = fleet.settings;
  terminal.say(
    workers.length === 0
      ? `No worker has served the queue ${queue} in the last five minutes.`
      : formatTable([
          ['WORKER', 'LAST SEEN'],
          ...workers.map(({ name, seenAt }) => [name, localTime(seenAt)]),
        ]),
  );
  const rows = submissions.map(({ id, file, submitted_at, status }) => [
    id,
    file,
    localTime(submitted_at),
    status,
  ]);
  terminal.say(
    `\n${rows.length === 0 ? 'No runs.' : formatTable([['ID', 'FILE', 'SUBMITTED', 'STATUS'], ...rows])}`,
  );
  terminal.result({
    queue,
    workers: workers.map(({ name, seenAt }) => ({ name, seen_at: seenAt })),
    submissions,
  });
}
