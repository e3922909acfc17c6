import { isRecord } from '@terminator-kit/core';

const STATUSES = [
  ...[
    'success',
    'partial_success',
    'failed',
    'error',
    'skipped',
    'cancelled',
    'exception',
    'user_input_required',
  ],
  ...['executed_without_error', 'executed_with_error', 'executed_with_partial_errors', 'execution_error'],
];
const PENALTY = { error: 20, warning: 5, noOutput: 10, noData: 5 };

interface ResultCheck {
  errors: string[];
  warnings: string[];
  hasOutput: boolean;
  /** Out of 100. */
  score: number;
}

/** Checks a run's result against the conventions for a parser's output. */
export function checkResult(result: Record<string, unknown>): ResultCheck {
  const output = result.output ?? result.parsed_output;
  const fields = isRecord(output) ? output : {};
  const errors = [
    !STATUSES.includes(result.status as string) && `"status" must be one of ${STATUSES.join(', ')}`,
    output != null && typeof fields.success !== 'boolean' && 'the output\'s "success" must be true or false',
    output != null && typeof fields.message !== 'string' && 'the output\'s "message" must be a string',
  ].filter((problem) => problem !== false);
  const warnings = [
    fields.message === '' && 'the output\'s "message" is empty',
    fields.success === false && fields.error == null && 'a failure should say why in "error"',
  ].filter((problem) => problem !== false);
  const lost =
    errors.length * PENALTY.error +
    warnings.length * PENALTY.warning +
    (output == null ? PENALTY.noOutput : 0) +
    (fields.data == null ? PENALTY.noData : 0);
  return { errors, warnings, hasOutput: output != null, score: Math.max(0, 100 - lost) };
}
