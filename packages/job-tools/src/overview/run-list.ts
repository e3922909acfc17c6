import { durationOf, type RunRecord, type WorkflowRegistryService } from '@terminator-kit/run-registry';
import { repositoryAt, type Standing, standingsOf } from '@terminator-kit/workspace';

export interface ListedRun extends RunRecord, Standing {
  durationMs: number;
}

/** Adds what a list shows to each record. With `here`, it keeps only the runs of that folder's repository. */
export async function listedRuns(
  registry: WorkflowRegistryService,
  records: readonly RunRecord[],
  here?: string,
): Promise<ListedRun[]> {
  const only = here === undefined ? undefined : ((await repositoryAt(here)) ?? here);
  const standings = await standingsOf(registry, records, only);
  return records
    .map((record, index) => ({
      ...record,
      ...standings[index],
      durationMs: durationOf(record, registry.runDirectoryFor(record)),
    }))
    .filter(({ repository }) => only === undefined || repository === only);
}
