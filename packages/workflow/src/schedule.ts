import { type DataPath, isRecord, messageOf, type Progress } from '@terminator-kit/core';
import type { Checker } from './plan/checker.ts';
import type { Settings } from './plan/plan.ts';

/** Timers stand still while a machine sleeps, so a long wait looks at the clock again this often. */
const CLOCK_CHECK_MS = 30_000;

export interface Schedule {
  cron: string;
  timezone: string;
  /** Null when the pattern names no later time. */
  nextAfter(time: Date): Date | null;
}

export async function readSchedule(settings: Settings, checker: Checker): Promise<Schedule | undefined> {
  const listed: unknown = isRecord(settings.on) ? settings.on.schedule : undefined;
  const written: [unknown, DataPath][] =
    settings.cron !== undefined
      ? [[settings, []]]
      : Array.isArray(listed)
        ? listed.map((entry, index) => [entry, ['on', 'schedule', index]])
        : [[listed, ['on', 'schedule']]];
  const read = await Promise.all(written.map(([entry, path]) => readEntry(entry, path, settings, checker)));
  const all = read.filter((schedule) => schedule !== undefined);
  if (all.length < 2) return all[0];
  return {
    cron: all.map(({ cron }) => cron).join('; '),
    timezone: [...new Set(all.map(({ timezone }) => timezone))].join(', '),
    nextAfter: (time) => all.flatMap((one) => one.nextAfter(time) ?? []).sort((a, b) => +a - +b)[0] ?? null,
  };
}

async function readEntry(
  entry: unknown,
  path: DataPath,
  settings: Settings,
  checker: Checker,
): Promise<Schedule | undefined> {
  if (!isRecord(entry) || entry.cron == null) return undefined;
  const cron = String(entry.cron).trim();
  const timezone = String(entry.timezone ?? settings.timezone ?? 'UTC');
  try {
    new Intl.DateTimeFormat('en', { timeZone: timezone }).format();
  } catch {
    checker.error([...path, 'timezone'], `"${timezone}" is not a time zone such as Europe/Paris.`);
    return undefined;
  }
  const { Cron } = await import('croner');
  try {
    const pattern = new Cron(cron, { timezone, sloppyRanges: true });
    if (!pattern.nextRun()) throw new Error('that time never comes');
    return { cron, timezone, nextAfter: (time) => pattern.nextRun(time) };
  } catch (error) {
    checker.error([...path, 'cron'], `Cannot use the schedule "${cron}": ${messageOf(error)}`);
    return undefined;
  }
}

/** Yields at each scheduled time. Times that pass while the caller is busy are dropped, so runs never overlap. */
export async function* scheduledTimes(
  schedule: Schedule,
  progress: Progress,
  onWait: (until: Date) => void,
): AsyncGenerator<Date> {
  for (let due; (due = schedule.nextAfter(new Date()));) {
    progress.throwIfEnded();
    onWait(due);
    while (Date.now() < due.getTime())
      await progress.sleep(Math.min(due.getTime() - Date.now(), CLOCK_CHECK_MS));
    yield due;
  }
}
