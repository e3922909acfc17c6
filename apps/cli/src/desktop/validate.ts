import { AutomationError, decodeText, isRecord, messageOf, readTextFile } from '@terminator-kit/core';
import { buffer } from 'node:stream/consumers';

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

/** Checks a run's result against the conventions for a parser's output, and gives the exit code. */
export async function validateResult(file: string, withScore: boolean): Promise<number> {
  const result = parseResult(
    file === '-' ? decodeText(await buffer(process.stdin), 'stdin') : readTextFile(file),
    file,
  );
  const output = result.output ?? result.parsed_output;
  const fields = isRecord(output) ? output : {};
  const errors = [
    !STATUSES.includes(result.status as string) && `"status" must be one of ${STATUSES.join(', ')}`,
    output != null && typeof fields.success !== 'boolean' && 'the output\'s "success" must be true or false',
    output != null && typeof fields.message !== 'string' && 'the output\'s "message" must be a string',
  ].filter(Boolean);
  const warnings = [
    fields.message === '' && 'the output\'s "message" is empty',
    fields.success === false && fields.error == null && 'a failure should say why in "error"',
  ].filter(Boolean);
  for (const error of errors) console.log(`error: ${error}`);
  for (const warning of warnings) console.log(`warning: ${warning}`);
  if (output == null) console.log('note: there is no "output" or "parsed_output"');
  console.log(errors.length === 0 ? 'The result is valid.' : 'The result is not valid.');
  const lost =
    errors.length * PENALTY.error +
    warnings.length * PENALTY.warning +
    (output == null ? PENALTY.noOutput : 0) +
    (fields.data == null ? PENALTY.noData : 0);
  if (withScore) console.log(`Score: ${Math.max(0, 100 - lost)}/100`);
  return errors.length === 0 ? 0 : 1;
}

function parseResult(text: string, file: string): Record<string, unknown> {
  try {
    const result: unknown = JSON.parse(text);
    if (isRecord(result)) return result;
    throw new Error('it is not an object');
  } catch (error) {
    const name = file === '-' ? 'standard input' : file;
    throw new AutomationError('InvalidFile', `Cannot read ${name} as a result: ${messageOf(error)}`);
  }
}
