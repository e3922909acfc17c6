import { headOf } from '@terminator-kit/core';
import { toList } from '@terminator-kit/job-model';
import { JobWatch } from '@terminator-kit/workspace';
import type { JobPlace } from '../run/frames.ts';
import type { Session } from '../run/session.ts';
import { type Outcome, outcomeOf } from './outcome.ts';

const NAMED_FILES = 50;
const MAX_DIFF_LENGTH = 12_000;

/** Holds a job to its `expect-changes` and `protect`. */
export async function guarded(
  session: Session,
  place: JobPlace,
  work: () => Promise<Outcome>,
  mayFail: boolean,
): Promise<Outcome> {
  const { job, label } = place;
  const watch = await watchJob(session, place);
  if (!watch) return work();
  if (job.protect && watch.protectsNothing && !session.launch.settings.allowProtected?.length)
    session.reporter.annotate({ level: 'warning', job: label, message: '"protect" matches no file' });
  const outcome = await work();
  const breaches = await watch.close();
  if (outcome.status !== 'success' && !(mayFail && outcome.status === 'failure')) return outcome;

  if (breaches.length > 0) {
    const shown = breaches.slice(0, NAMED_FILES);
    const names = shown.map(({ path, isRemoved }) => `${path} (${isRemoved ? 'removed' : 'edited'})`);
    const more = breaches.length > shown.length ? ` and ${breaches.length - shown.length} more` : '';
    const message = `Protected files were changed: ${names.join(', ')}${more}`;
    const diff = session.launch.masker.maskText(await watch.diffOf(shown.map(({ path }) => path)));
    const body = [
      message,
      'Put each back exactly as it was, and do the task without changing it. If that cannot be done, fail the step and say why: only the user can allow such a change, with --allow-protected.',
      diff && `The changes to undo:\n\n${headOf(diff, MAX_DIFF_LENGTH)}`,
    ];
    return { ...outcomeOf('fix', { message }), requests: [{ body: body.filter(Boolean).join('\n\n') }] };
  }
  if (outcome.failure || !job['expect-changes'] || (await watch.hasChangedFiles(session.run.home)))
    return outcome;
  const when = session.saved.revisions?.length ? ' since it was sent back' : '';
  return outcomeOf('failure', { message: `"${label}" has expect-changes, but changed no file${when}` });
}

/** Counts what `work` does to the files as done by each of these jobs, which must then answer for it. */
export async function onBehalfOf<T>(
  session: Session,
  places: JobPlace[],
  work: () => Promise<T>,
): Promise<T> {
  const watches: (JobWatch | undefined)[] = [];
  for (const place of places) watches.push(await watchJob(session, place));
  const result = await work();
  for (const watch of watches) await watch?.close();
  return result;
}

async function watchJob(session: Session, { job, label, setting }: JobPlace): Promise<JobWatch | undefined> {
  const { launch, run, witness, saved } = session;
  if (launch.isRetest || (!job['expect-changes'] && !job.protect)) return undefined;
  const [isListed, isAllowed] = await Promise.all([
    pathMatcher(toList(job.protect)),
    pathMatcher(launch.settings.allowProtected ?? []),
  ]);
  const prefix = saved.resolving ? await witness.prefixOf(setting.checkout.path) : '';
  const isInConflict = (path: string): boolean => !!saved.resolving?.conflicts?.includes(prefix + path);
  return JobWatch.open({
    runDirectory: run.directory,
    directory: setting.checkout.path,
    job: launch.masker.maskText(label),
    isProtected: job.protect
      ? (path) => isListed(path) && !isAllowed(path) && !isInConflict(path)
      : undefined,
    diedAt: witness.earlierDeath,
  });
}

/** A folder stands for its contents, and a later `!` takes back. */
async function pathMatcher(globs: readonly string[]): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import('picomatch');
  const rules = globs.map((written) => {
    const glob = written
      .trim()
      .replace(/^!?(\.?\/)*|\/+$/g, '')
      .replace(/^\.?$/, '**');
    return {
      takesBack: written.trim().startsWith('!'),
      matches: picomatch([glob, `${glob}/**`], { dot: true }),
    };
  });
  return (path) => rules.findLast(({ matches }) => matches(path))?.takesBack === false;
}
