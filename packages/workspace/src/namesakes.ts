import { type RunRecord, slugOf, statusOf, type WorkflowRegistryService } from '@terminator-kit/run-registry';
import { repositoryOf } from './checkout/repository.ts';
import { readManifest } from './manifest/manifest.ts';

export interface Namesake {
  run: RunRecord;
  /** Set if it was launched after the run that has the name as its key. Says so. */
  later?: string;
}

/** Of the runs in `repository` that were given this one's key as their name, and so got another, the last that fits. */
export async function latestNamesake(
  registry: WorkflowRegistryService,
  record: RunRecord,
  repository: string | undefined,
  fits: (run: RunRecord) => boolean,
): Promise<Namesake | undefined> {
  const launchOf = (run: RunRecord): number =>
    Date.parse(readManifest(registry.runDirectoryFor(run)).launchedAt ?? run.startedAt);
  const namesakes: RunRecord[] = [];
  for (const run of await registry.listRuns(record.workspace)) {
    if (run.runKey === record.runKey || !fits(run) || slugOf(run.displayName) !== record.runKey) continue;
    if (repository === undefined || repository === (await repositoryOf(run))) namesakes.push(run);
  }
  const [run] = namesakes.sort((a, b) => launchOf(b) - launchOf(a));
  if (!run || launchOf(run) < launchOf(record)) return run && { run };
  const later = `${record.runKey} (${statusOf(record)}) is not the latest run of that name: ${run.runKey} (${statusOf(run)}) is`;
  return { run, later };
}
