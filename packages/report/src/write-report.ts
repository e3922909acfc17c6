import { AutomationError, messageOf, writeAtomically } from '@terminator-kit/core';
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
  if (junit !== undefined) write(junit, renderJunit(report));
  if (html !== undefined) write(html, renderHtml(report));
}

function write(path: string, text: string): void {
  try {
    // CI systems often collect these files as another user.
    writeAtomically(path, text, 0o666);
  } catch (cause) {
    const reason = messageOf(cause).split(',')[0];
    throw new AutomationError('InvalidFile', `Cannot write the report "${path}": ${reason}`, { cause });
  }
}
