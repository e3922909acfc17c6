import { type RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';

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
