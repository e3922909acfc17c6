import { readWorkflowCatalog } from '@terminator-kit/job-model';
import { diagnose, formatCatalog, formatDiagnosis } from '@terminator-kit/job-tools';

export async function listWorkflows(directory: string, { format }: { format: string }): Promise<void> {
  const workflows = await readWorkflowCatalog(directory);
  console.log(format === 'json' ? JSON.stringify(workflows, null, 2) : formatCatalog(workflows, directory));
}

export async function doctor(
  path: string,
  flags: Parameters<typeof diagnose>[1] & { format: string },
): Promise<void> {
  const diagnosis = await diagnose(path, flags);
  console.log(flags.format === 'json' ? JSON.stringify(diagnosis, null, 2) : formatDiagnosis(diagnosis));
  process.exitCode = diagnosis.ok ? 0 : 1;
}
