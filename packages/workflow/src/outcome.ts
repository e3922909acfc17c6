import { isRecord } from '@terminator-kit/core';
import { asText } from './language/values.ts';
import type { RunRecord } from './run/records.ts';

const CONVENTIONAL_KEYS = [
  'success',
  'message',
  'data',
  'error',
  'validation',
  'skipped',
  'exception',
  'state',
];

interface RunOutcome {
  verdict: 'success' | 'failure' | 'exception' | 'skipped';
  message: string;
}

interface RunSummary {
  status: 'success' | 'skipped' | 'failed' | 'interrupted';
  message: string;
  output: unknown;
  duration_ms: number;
  had_errors?: true;
}

/** What a results file and a fleet keep of a run. One that was cancelled may have done any part of its work. */
export function summaryOfRun(record: RunRecord): RunSummary {
  const { verdict, message } = outcomeOfRun(record);
  const finished = verdict === 'success' || verdict === 'skipped' ? verdict : 'failed';
  return {
    status: record.status === 'cancelled' ? 'interrupted' : finished,
    message,
    output: record.parsed_output,
    duration_ms: record.total_duration_ms,
    had_errors: record.had_errors || undefined,
  };
}

/**
 * What a run amounts to, however it was started: its parser's verdict where it gives one, else that of its steps.
 * A finished record's `status` has been made to agree with it.
 */
export function outcomeOfRun({
  status,
  failure,
  parsed_output: output,
  steps_not_run,
}: RunRecord): RunOutcome {
  const ran = status === 'success';
  const ownMessage = ran ? 'The sequence finished' : (failure?.error ?? `The run's status is ${status}`);
  // A row that succeeds is never run again, so no parser may pass one whose main steps were given up.
  if (status === 'cancelled' || steps_not_run !== undefined)
    return { verdict: 'failure', message: ownMessage };
  if (!isRecord(output) || !CONVENTIONAL_KEYS.some((key) => key in output))
    return { verdict: ran ? 'success' : 'failure', message: ownMessage };
  const said = output.message ?? output.error;
  const conclude = (verdict: RunOutcome['verdict'], otherwise: string): RunOutcome => ({
    verdict,
    message: said == null ? otherwise : asText(said),
  });
  if (output.skipped) return conclude('skipped', 'The output parser skipped this run');
  if (output.exception) return conclude('exception', 'The output parser reported an exception');
  if (output.success != null) {
    if (output.success === true) return conclude('success', 'The output parser reported success');
    return conclude('failure', ran ? 'The output parser reported a failure' : ownMessage);
  }
  if (!ran) return { verdict: 'failure', message: ownMessage };
  const { data } = output;
  const hasData = data != null && (typeof data !== 'object' || Object.keys(data).length > 0);
  return hasData ? conclude('success', ownMessage) : conclude('failure', 'The output parser found no data');
}
