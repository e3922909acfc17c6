export { jobReport } from './jobs/job-report.ts';
export { reportRefusedRun } from './sequences/refused-run.ts';
export { checkReportFiles, type ReportFiles, writeReport } from './write-report.ts';
