import { formatDiagnostic } from '@terminator-kit/core';
import type { PreparedSequence } from '../prepare.ts';
import type { RowTable } from '../rows/row.ts';

/** What a sequence that has been checked would run. */
export function describeDryRun(
  { plan, schedule, warnings: found }: PreparedSequence,
  table?: RowTable,
): { warnings: string[]; lines: string[]; result: object } {
  const counts = {
    steps: plan.route.mainCount,
    variables: plan.variables.size,
    selectors: Object.keys(plan.settings.selectors ?? {}).length,
    ...(table && { rows: table.rows.length }),
  };
  const nextRun = schedule?.nextAfter(new Date())?.toISOString();
  const warnings = found.map(formatDiagnostic);
  const lines = [
    'The sequence is valid. Nothing was run.',
    ...Object.entries(counts).map(([name, count]) => `  ${name}: ${count}`),
    ...(nextRun ? [`  next run: ${nextRun}`] : []),
  ];
  return { warnings, lines, result: { status: 'valid', ...counts, next_run: nextRun, warnings } };
}
