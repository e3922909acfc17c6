import type { RowChoices } from '@terminator-kit/workflow';
import { type Command, InvalidArgumentError, Option } from 'commander';

/** `--each`, and the flags that need it. */
export function addRowOptions(command: Command): Command {
  const needingEach = [
    new Option('--sheet <name>', 'with --each: which sheet of the workbook'),
    new Option('--encoding <name>', 'with --each: the code page of a CSV file, such as windows-1252'),
    new Option('--results <file>', 'with --each: where to keep the results'),
    new Option('--export <file>', "with --each: write the table with each row's result, as .csv or .xlsx"),
    new Option('--retry-failed', 'with --each: run the rows that failed again'),
    new Option(
      '--interrupted <what>',
      'with --each: retry:ID runs an interrupted row again, done:ID counts it as done (repeatable); without :ID, all',
    ).argParser(addAnswer),
    new Option('--same-order', 'with --each: the rows are in the order that results from 0.1.0 knew'),
  ];
  command.option('--each <rows>', 'run once for each row of an .xlsx, CSV or JSON file');
  for (const option of needingEach) command.addOption(option);
  return command.hook('preAction', () => {
    const flags = command.opts();
    const stray = needingEach.find((option) => flags[option.attributeName()] !== undefined);
    if (stray && flags.each === undefined)
      command.error(`error: ${stray.long} and the other options for rows need --each`);
  });
}

function addAnswer(text: string, earlier: RowChoices['interrupted'] = []): RowChoices['interrupted'] {
  const [, answer, interruption] = /^(retry|done)(?::([\da-f]{8}))?$/.exec(text) ?? [];
  if (answer !== 'retry' && answer !== 'done')
    throw new InvalidArgumentError(
      'Allowed choices are retry, done, and retry:ID or done:ID as they were printed.',
    );
  if (earlier.some((other) => other.interruption === interruption && other.answer !== answer))
    throw new InvalidArgumentError('It contradicts an earlier --interrupted.');
  return [...earlier, { answer, interruption }];
}
