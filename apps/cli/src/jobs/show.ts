import { formatOverview, namedRun, overviewOf, type RunFlags } from '@terminator-kit/job-tools';

export async function showRun(name: string, options: RunFlags & { format: string }): Promise<void> {
  const { registry, record } = await namedRun(name, options);
  const overview = await overviewOf(registry, record);
  console.log(options.format === 'json' ? JSON.stringify(overview, null, 2) : formatOverview(overview));
}
