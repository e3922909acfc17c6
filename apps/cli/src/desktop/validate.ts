import { AutomationError, decodeText, isRecord, messageOf, readTextFile } from '@terminator-kit/core';
import { checkResult } from '@terminator-kit/workflow';
import { buffer } from 'node:stream/consumers';

/** Gives the exit code. */
export async function validateResult(file: string, withScore: boolean): Promise<number> {
  const result = parseResult(
    file === '-' ? decodeText(await buffer(process.stdin), 'stdin') : readTextFile(file),
    file,
  );
  const { errors, warnings, hasOutput, score } = checkResult(result);
  for (const error of errors) console.log(`error: ${error}`);
  for (const warning of warnings) console.log(`warning: ${warning}`);
  if (!hasOutput) console.log('note: there is no "output" or "parsed_output"');
  console.log(errors.length === 0 ? 'The result is valid.' : 'The result is not valid.');
  if (withScore) console.log(`Score: ${score}/100`);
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
