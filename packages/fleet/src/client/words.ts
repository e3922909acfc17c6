// What the server says of runs, for a person and for --json.
import { formatTable, localTime } from '@terminator-kit/core';
import { isGood } from '../protocol.ts';
import { hasEnded, type RunState } from './run-state.ts';
import type { BatchState, Overview } from './standing.ts';

const ROWS_SHOWN = 50;

interface Described {
  lines: string[];
  result: object;
}

export function describeStanding(standing: RunState | BatchState): Described {
  return 'states' in standing ? describeBatch(standing) : describeRun(standing);
}

export function describeRow(state: RunState): string {
  const place = [state.step && ` at "${state.step}"`, state.worker && ` on ${state.worker}`].filter(Boolean);
  const message = hasEnded(state) ? `: ${state.message.split('\n', 1)[0]}` : '';
  return `Row ${state.label.row} (${state.id}): ${state.status}${place.join('')}${message}`;
}

export function describeOverview({ queue, workers, submissions }: Overview): Described {
  const serving = workers.map(({ name, seen_at }) => [name, localTime(seen_at)]);
  const sent = submissions.map(({ id, file, submitted_at, status }) => [
    id,
    file,
    localTime(submitted_at),
    status,
  ]);
  const lines = [
    serving.length === 0
      ? `No worker has served the queue ${queue} in the last five minutes.`
      : formatTable([['WORKER', 'LAST SEEN'], ...serving]),
    '',
    sent.length === 0 ? 'No runs.' : formatTable([['ID', 'FILE', 'SUBMITTED', 'STATUS'], ...sent]),
  ];
  return { lines, result: { queue, workers, submissions } };
}

function describeRun(state: RunState): Described {
  const result = hasEnded(state) ? state : undefined;
  const details = {
    [result ? 'Last step' : 'Step']: state.step,
    Attempts: state.attempts > 1 ? state.attempts : undefined,
    Duration: result?.duration_ms === undefined ? undefined : `${result.duration_ms} ms`,
    Worker: state.worker,
    'Log there': state.log,
    'Record there': result?.record,
    'Screenshot there': result?.screenshot,
    Output: JSON.stringify(result?.output, null, 2),
  };
  const lines = [
    `${state.id}: ${state.status}${result ? `: ${result.message}` : ''}`,
    ...Object.entries(details).flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`)),
  ];
  return { lines, result: asJson(state) };
}

function describeBatch({ states, ...batch }: BatchState): Described {
  const tally = Object.entries(batch.counts).map(([name, count]) => `${count} ${name.replaceAll('_', ' ')}`);
  const notable = states.filter((state) => !isGood(state) && state.attempts > 0);
  const lines = [
    `${batch.id}: ${batch.status}: ${tally.join(', ')}`,
    ...notable.slice(0, ROWS_SHOWN).map(describeRow),
    ...(notable.length > ROWS_SHOWN ? [`(${notable.length - ROWS_SHOWN} more with --json)`] : []),
  ];
  return { lines, result: { ...batch, rows: states.map(asJson) } };
}

function asJson({ label, ...state }: RunState): object {
  return { ...state, file: label.file, row: label.row };
}
