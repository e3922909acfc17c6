import { reportRefusedRun } from '@terminator-kit/report';
import { parseArgs } from 'node:util';

/** Finds the reports' files in a command line that commander has refused. */
export function replaceReports(args: string[]): void {
  const options = { report: { type: 'string' }, junit: { type: 'string' } } as const;
  const { values } = parseArgs({ args, options, strict: false });
  reportRefusedRun({ html: values.report, junit: values.junit });
}
