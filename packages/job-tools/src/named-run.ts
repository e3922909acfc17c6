import { AutomationError } from '@terminator-kit/core';
import { isWaiting, type RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import { latestNamesake, repositoryAt } from '@terminator-kit/workspace';

export interface RunFlags {
  workspace?: string;
  runId?: string;
}

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** The run that a command's argument names, by key or by id. */
export async function namedRun(
  name: string | undefined,
  { workspace, runId }: RunFlags,
): Promise<{ registry: WorkflowRegistryService; record: RunRecord }> {
  const registry = new WorkflowRegistryService();
  const byKey = (): Promise<RunRecord> => registry.findRun({ runKey: name, runId, workspace });
  const record =
    name && UUID.test(name) && !runId
      ? await registry.findRun({ runId: name, workspace }).catch(byKey)
      : await byKey();
  return { registry, record };
}

/** Refuses a person's decision on a run if a later one of the same name could take it too. */
export async function assertLatest(
  registry: WorkflowRegistryService,
  record: RunRecord,
  decision: 'approve' | 'reject' | 'revise',
): Promise<void> {
  const fits = (run: RunRecord): boolean => decision === 'revise' || isWaiting(run);
  const namesake = await latestNamesake(registry, record, await repositoryAt(process.cwd()), fits);
  if (!namesake?.later) return;
  throw new AutomationError('Conflict', namesake.later, {
    hint: `To ${decision} the latest, name ${namesake.run.runKey}. For the earlier one, name its id: ${record.runId}`,
  });
}
