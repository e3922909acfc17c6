import type { RunEvent, Transition } from './events.ts';

export const MARKS = { running: '▸', completed: '✔', failed: '✖', skipped: '–', waiting: '…' } as const;

/** `840ms`, `9s`, `2m07s` or `1h05m`. */
export function formatDuration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const pair = (count: number, large: string, small: string): string =>
    `${Math.floor(count / 60)}${large}${String(count % 60).padStart(2, '0')}${small}`;
  if (seconds < 1) return `${Math.floor(ms)}ms`;
  if (seconds < 60) return `${seconds}s`;
  return seconds < 3600 ? pair(seconds, 'm', 's') : pair(Math.floor(seconds / 60), 'h', 'm');
}

export function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? '';
}

/** The id comes first, since that is what `--job` takes. */
export function titled(job: string, title: string | undefined): string {
  return title === undefined ? job : `${job} "${title}"`;
}

export function describeTransition({
  job,
  title,
  step,
  status,
  reason,
  durationMs,
}: Omit<Transition, 'type'>): string {
  const duration = durationMs === undefined ? '' : ` (${formatDuration(durationMs)})`;
  const detail = [(status === 'skipped' || status === 'waiting') && status, reason && firstLine(reason)]
    .filter(Boolean)
    .join(', ');
  return `${MARKS[status]} ${titled(job, title)}${step === undefined ? '' : ` › ${step}`}${duration}${detail && `: ${detail}`}`;
}

export function formatEvent(event: RunEvent): string {
  switch (event.type) {
    case 'start':
      return `Run ${event.runKey} of ${event.workflow}\n`;
    case 'output':
      if (event.source === undefined) return event.text;
      return event.text.replace(/[^\n]*\n|[^\n]+/g, (line) => `[${event.source}] ${line}`);
    case 'notice':
      return `${event.level === 'warning' ? 'warning: ' : ''}${event.message}\n`;
    case 'terminal':
    case 'agent':
      return '';
    default:
      return `${describeTransition(event)}\n`;
  }
}

/** An `onEvent` that writes the run as plain text. What `write` returns is handed back to the runner. */
export function plainLines(write: (text: string) => unknown): (event: RunEvent) => unknown {
  return (event) => {
    const text = formatEvent(event);
    return text === '' ? undefined : write(text);
  };
}
