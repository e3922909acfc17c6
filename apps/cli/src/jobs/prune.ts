import { AutomationError } from '@terminator-kit/core';
import { pruneRuns } from '@terminator-kit/workspace';
import { WorkflowRegistryService } from '@terminator-kit/run-registry';

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

export async function prune(options: {
  olderThan: string;
  workspace?: string;
  dryRun?: boolean;
}): Promise<void> {
  const verb = options.dryRun ? 'Would remove' : 'Removed';
  const counts = { removed: 0, kept: 0 };
  for await (const { record, kept } of pruneRuns(new WorkflowRegistryService(), {
    ...options,
    olderThanMs: parseAge(options.olderThan),
  })) {
    const name = `${record.workspace}/${record.runKey}`;
    console.log(kept ? `Kept ${name}: ${kept}` : `${verb} ${name}`);
    counts[kept ? 'kept' : 'removed']++;
  }
  console.log(`${verb} ${counts.removed}, kept ${counts.kept}.`);
}

function parseAge(age: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([smhdw])$/.exec(age.trim()) ?? [];
  const seconds = SECONDS[unit];
  if (seconds) return Number(count) * seconds * 1000;
  throw new AutomationError(
    'InvalidArgument',
    `--older-than needs a number and a unit (s, m, h, d or w), such as 7d, not "${age}"`,
  );
}
