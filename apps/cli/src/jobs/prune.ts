import { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { pruneRuns } from '@terminator-kit/workspace';

export async function prune(options: Parameters<typeof pruneRuns>[1]): Promise<void> {
  const verb = options.dryRun ? 'Would remove' : 'Removed';
  const counts = { removed: 0, kept: 0 };
  for await (const { record, kept } of pruneRuns(new WorkflowRegistryService(), options)) {
    const name = `${record.workspace}/${record.runKey}`;
    console.log(kept ? `Kept ${name}: ${kept}` : `${verb} ${name}`);
    counts[kept ? 'kept' : 'removed']++;
  }
  console.log(`${verb} ${counts.removed}, kept ${counts.kept}.`);
}
