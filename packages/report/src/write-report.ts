import { AutomationError, replaceFile } from '@terminator-kit/core';
import { renderHtml } from './render/html.ts';
import { renderJunit } from './render/junit.ts';
import type { Report } from './model.ts';
import { resolve } from 'node:path';

export interface ReportFiles {
  html?: string;
  junit?: string;
}

/** Refuses paths that would have a report replace one of the run's own files, or the other report. */
export function checkReportFiles({ html, junit }: ReportFiles, sources: (string | undefined)[]): void {
  const taken = sources.flatMap((path) => (path === undefined ? [] : resolve(path)));
  for (const path of [html, junit].filter((given) => given !== undefined)) {
    if (taken.includes(resolve(path)))
      throw new AutomationError('InvalidArgument', `A report would overwrite ${path}`);
    taken.push(resolve(path));
  }
}

export function writeReport(report: Report, { html, junit }: ReportFiles): void {
  if (junit !== undefined) replaceFile(junit, renderJunit(report));
  if (html !== undefined) replaceFile(html, renderHtml(report));
}
