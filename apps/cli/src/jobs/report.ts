import { namedRun, type RunFlags } from '@terminator-kit/job-tools';
import { checkReportFiles, jobReport, type ReportFiles, writeReport } from '@terminator-kit/report';

export async function reportRun(
  name: string,
  options: RunFlags & { output?: string; junit?: string },
): Promise<void> {
  const { registry, record } = await namedRun(name, options);
  const { output, junit } = options;
  const files: ReportFiles = {
    junit,
    html: output ?? (junit === undefined ? `${record.runKey}.report.html` : undefined),
  };
  checkReportFiles(files, [record.workflowPath]);
  writeReport(jobReport(record, registry.runDirectoryFor(record)), files);
  for (const path of [files.html, junit]) if (path !== undefined) console.log(`Wrote ${path}`);
}
