import { truncateToWidth, visibleWidth } from '@earendil-works/pi-tui';
import { asOnScreen } from '@terminator-kit/job-tools';
import {
  formatUsage,
  type JobProgress,
  type ProgressStatus,
  type RunRecord,
  statusOf,
} from '@terminator-kit/run-registry';
import { oneLine } from '../messages.ts';
import type { Theme } from '../pi-api.ts';
import { ESCAPE } from './keys.ts';

const COLOUR_CODE = new RegExp(`(${ESCAPE}\\[[\\d;:]*m)`);
const MARKS: Partial<Record<ProgressStatus, [string, Parameters<Theme['fg']>[0]]>> = {
  completed: ['✔', 'success'],
  failed: ['✖', 'error'],
  skipped: ['-', 'dim'],
  waiting: ['…', 'accent'],
};

/** Exactly `width` columns. */
function fit(text: string, width: number): string {
  return width < 1 ? '' : truncateToWidth(text, width, '…', true);
}

/** Of a run's control codes only colours reach Pi's terminal, and they end with their line. */
export function coloursOnly(line: string): string {
  return `${line
    .split(COLOUR_CODE)
    .map((part, index) => (index % 2 ? part : asOnScreen(part)))
    .join('')}${ESCAPE}[0m`;
}

/** `● name` on the left and where the run is on the right; each gives way to the other down to half. */
export function progressRow(record: RunRecord, width: number, theme: Theme): string {
  const { phase = 'starting', job, stepName, activity } = record.executionCursor ?? {};
  const state = statusOf(record);
  const parts = job && stepName ? [job, stepName] : [phase];
  const place = [...parts, record.usage && formatUsage(record.usage), activity].filter(Boolean).join(' · ');
  const left = `${theme.fg('accent', '●')} ${oneLine(record.displayName)}`;
  const right = oneLine(state === 'running' ? place : `${state.replace('_', ' ')} · ${place}`);
  const rightWidth = Math.min(
    visibleWidth(right),
    Math.max(Math.floor(width / 2), width - visibleWidth(left) - 1),
  );
  return fit(`${fit(left, width - rightWidth - 1)} ${theme.fg('muted', fit(right, rightWidth))}`, width);
}

/** Only a job that is running shows its steps. What does not fit goes from the top. */
export function jobTree(jobs: readonly JobProgress[], height: number, theme: Theme): string[] {
  const line = ({ name, status }: Pick<JobProgress, 'name' | 'status'>): string => {
    const [mark, colour] = MARKS[status] ?? ['▸', 'accent'];
    return `${theme.fg(colour, mark)} ${oneLine(name)}`;
  };
  const lines = jobs.flatMap((job) => [
    line(job),
    ...(MARKS[job.status] ? [] : job.steps.map((step) => `  ${line(step)}`)),
  ]);
  return lastOf(lines, height);
}

export function lastOf<T>(items: readonly T[], count: number): T[] {
  return count < 1 ? [] : items.slice(-count);
}

export interface Frame {
  title: string;
  /** From the fullest wording to the shortest; the first that fits is shown. */
  footers: string[];
  /** A null is a dividing line. */
  body: (string | null)[];
}

/** The columns that a frame takes from its body. */
export const FRAME_COLUMNS = 4;

export function framed(
  { title, footers, body }: Frame,
  width: number,
  paint: (border: string) => string,
): string[] {
  const inner = Math.max(0, width - FRAME_COLUMNS);
  const rule = (left: string, label: string, right: string): string => {
    const text = label && ` ${truncateToWidth(label, inner, '…')} `;
    return `${paint(left)}${text}${paint('─'.repeat(Math.max(0, width - 2 - visibleWidth(text))) + right)}`;
  };
  const footer = footers.find((wording) => visibleWidth(wording) <= inner) ?? footers.at(-1) ?? '';
  const rows = body.map((line) =>
    line === null ? rule('├', '', '┤') : `${paint('│')} ${fit(line, inner)} ${paint('│')}`,
  );
  return [rule('╭', title, '╮'), ...rows, rule('╰', footer, '╯')].map((line) => fit(line, width));
}
