import { describeError } from '@terminator-kit/core';
import { formatRunList, listedRuns } from '@terminator-kit/job-tools';
import { WorkflowRegistryService } from '@terminator-kit/run-registry';

export async function listStatuses(options: {
  workspace?: string;
  here?: boolean;
  reconcile?: boolean;
  format: string;
}): Promise<void> {
  const registry = new WorkflowRegistryService();
  if (options.reconcile) await registry.reconcile(options.workspace);
  const records = await registry.listRuns(options.workspace, {
    onUnreadable: (error) => console.error(`warning: ${describeError(error)}`),
  });
  const runs = await listedRuns(registry, records, options.here ? process.cwd() : undefined);
  if (options.format === 'json') return console.log(JSON.stringify(runs, null, 2));
  if (runs.length === 0) return console.log(options.here ? 'No runs in this repository.' : 'No runs.');
  console.log(formatRunList(runs, process.stdout.columns || Number(process.env.COLUMNS) || undefined));
}
