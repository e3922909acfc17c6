import { formatDiagnostic } from '@terminator-kit/core';
import { checkChoices, type PreparedSequence, readRows } from '@terminator-kit/workflow';
import type { RunOptions } from './run-options.ts';
import type { Terminal } from './terminal.ts';

/** Checks the rows too, and prints what would run. Gives the exit code. */
export async function describeDryRun(
  input: string,
  prepared: PreparedSequence,
  options: RunOptions,
  terminal: Terminal,
): Promise<number> {
  const { plan, schedule, warnings } = prepared;
  const table =
    options.each === undefined
      ? undefined
      : await readRows(options.each, prepared, options, (message) => terminal.warn(message));
  if (table) checkChoices(table, input, options);
  const counts = {
    steps: plan.route.mainCount,
    variables: plan.variables.size,
    selectors: Object.keys(plan.settings.selectors ?? {}).length,
    ...(table && { rows: table.rows.length }),
  };
  for (const warning of warnings) terminal.warn(formatDiagnostic(warning));
  terminal.say('The sequence is valid. Nothing was run.');
  for (const [name, count] of Object.entries(counts)) terminal.say(`  ${name}: ${count}`);
  const nextRun = schedule?.nextAfter(new Date())?.toISOString();
  if (nextRun) terminal.say(`  next run: ${nextRun}`);
  terminal.result({
    status: 'valid',
    ...counts,
    next_run: nextRun,
    warnings: warnings.map(formatDiagnostic),
  });
  return 0;
}
