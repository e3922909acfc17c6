import { describeError, digestOf, namesIn, PRIVATE_FILE, type Secrets } from '@terminator-kit/core';
import { type Job, own, type Variables } from '@terminator-kit/job-model';
import { endFamilies, removeAfterDeath, sinceOurStart } from '@terminator-kit/process';
import { type JobFolder, JobFolders, readGlobalConfig } from '@terminator-kit/workspace';
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import type { Outcome } from '../jobs/outcome.ts';
import { type JobFrame, type JobPlace, openFrame } from '../run/frames.ts';
import type { Checkpoint, KeptWorkspace } from '../run/saved-run.ts';
import type { Session } from '../run/session.ts';
import type { OwnWorkspace } from '../run/setting.ts';
import { uncollectedTasks } from '../steps/background.ts';
import type { StepList } from '../steps/step-types.ts';
import { checkOutInto, gitConfigIn } from './check-out.ts';

/** Where keys and tokens are looked for: small files, near the top of `runner.temp`. */
const SWEPT = { bytes: 64 * 1024, levels: 2 };

const fingerprint = ({ steps }: Job, count: number): string =>
  digestOf(JSON.stringify(steps.slice(0, count)));

/** The folder of one attempt at a hosted job, from its making to its removal. */
export class JobWorkspace {
  readonly #session: Session;
  readonly #place: JobPlace;
  readonly #folders: JobFolders;
  readonly #folder: JobFolder;
  readonly #own: OwnWorkspace;
  readonly #spare: () => void;
  /** What the file itself declares, which a later attempt reads anew. */
  #declaredEnv: Variables = {};
  /** Where a later attempt could take over. */
  #checkpoint: Checkpoint | undefined;

  private constructor(session: Session, place: JobPlace, folders: JobFolders, kept?: KeptWorkspace) {
    const { checkout } = place.setting;
    this.#session = session;
    this.#folders = folders;
    this.#folder = kept?.folder ?? folders.claim(session.run.record);
    this.#checkpoint = kept?.checkpoint;
    const folder = this.#folder.path;
    // Steps may leave secrets in it, and nothing can go on from a job that was killed.
    this.#spare = removeAfterDeath(folder);
    const path =
      kept?.path ?? join(folder, 'work', basename(checkout.repository || checkout.path) || 'repository');
    this.#own = {
      folder,
      path,
      source: checkout.path,
      edits: [],
      checkouts: kept?.checkouts ?? [],
    };
    this.#place = {
      ...place,
      setting: { ...place.setting, checkout: { ...checkout, path }, ownWorkspace: this.#own },
    };
  }

  /** A new one, or after an approval or under `--from-failed-step` the one that the job left. */
  static async open(session: Session, place: JobPlace): Promise<JobWorkspace> {
    const { launch, saved, reporter, scratch } = session;
    const { label, setting } = place;
    const folders = new JobFolders(launch.isRetest ? scratch : launch.registry.home);
    // A retest has the state of the real run, whose workspaces stay.
    const kept = launch.isRetest ? undefined : own(saved.workspaces ?? {}, label);
    Reflect.deleteProperty(saved.workspaces ?? {}, label);
    if (kept && place.approved && folders.holds(kept.folder))
      return new JobWorkspace(session, place, folders, { ...kept, checkpoint: undefined });
    Reflect.deleteProperty(saved.resumedAt ?? {}, label);
    if (kept && launch.options.fromFailedStep && kept.attempt < setting.attempt) {
      const obstacle = obstacleToResuming(kept, place);
      if (!obstacle) return new JobWorkspace(session, place, folders, kept);
      reporter.notice('warning', `${label} runs from its first step: ${obstacle}`);
    }
    if (kept) await folders.release(kept.folder);
    // Without the files of its earlier steps, a job that was approved starts over.
    return new JobWorkspace(session, { ...place, approved: undefined }, folders);
  }

  /** The index of the first step to run. */
  get firstStep(): number {
    return this.#checkpoint?.index ?? 0;
  }

  async enter(signal: AbortSignal): Promise<JobFrame> {
    const { launch, saved, reporter } = this.#session;
    const { folder, path, source, checkouts } = this.#own;
    const checkpoint = this.#checkpoint;
    mkdirSync(path, { recursive: true });
    if (!existsSync(gitConfigIn(folder)))
      writeFileSync(gitConfigIn(folder), await readGlobalConfig(source, launch.hostEnv), PRIVATE_FILE);
    const frame = openFrame(this.#place, folder);
    Object.assign(frame.privateEnv, {
      GIT_CONFIG_GLOBAL: gitConfigIn(folder),
      // Before a checkout, git would go on to find a repository that holds the registry.
      GIT_CEILING_DIRECTORIES: [folder, launch.hostEnv.GIT_CEILING_DIRECTORIES]
        .filter(Boolean)
        .join(delimiter),
      RUNNER_TRACKING_ID: this.#folder.id,
    });
    this.#declaredEnv = { ...frame.env };
    if (!checkpoint) return frame;

    const step = frame.job.steps[checkpoint.index]?.label ?? '';
    reporter.milestone(`Going on with ${frame.label} at "${step}", in ${path}`);
    (saved.resumedAt ??= {})[frame.label] = step;
    Object.assign(frame.env, checkpoint.env);
    frame.paths = [...checkpoint.paths];
    const env = { ...launch.hostEnv, ...frame.privateEnv };
    for (const use of checkouts)
      await checkOutInto(this.#session, frame, use, { env, signal, isUpdate: true });
    return frame;
  }

  /** What the steps before the first gave. */
  get results(): StepList['results'] {
    return structuredClone(this.#checkpoint?.results ?? {});
  }

  /** Call before each of the job's own steps, and once more after the last. */
  note(list: StepList, index: number): void {
    const { job, env, paths } = list.attempt.frame;
    // A step that is still in the background would have to start again, so the point stays before it.
    if (list.failure || list.signal.aborted || uncollectedTasks(list).length > 0) return;
    const exported = Object.entries(env).filter(([name, value]) => own(this.#declaredEnv, name) !== value);
    this.#checkpoint =
      index === job.steps.length
        ? undefined
        : {
            index,
            results: { ...list.results },
            env: Object.fromEntries(exported),
            paths,
          };
  }

  /** Ends what the job left running, as the end of GitHub's machine would. The folder stays only if it may go on. */
  async close(status: Outcome['status']): Promise<void> {
    const { launch, saved, reporter } = this.#session;
    const { label, job, setting } = this.#place;
    const { folder, path, checkouts } = this.#own;
    await endFamilies([{ variable: `RUNNER_TRACKING_ID=${this.#folder.id}`, since: sinceOurStart() }]);
    // From its release on, the path may be another job's.
    this.#spare();
    const warn = (error: unknown): void =>
      reporter.notice('warning', `The workspace of ${label} could not be put away: ${describeError(error)}`);
    if (launch.isRetest || !['failure', 'fix', 'waiting'].includes(status))
      return this.#session.alongside(this.#folders.release(this.#folder).catch(warn));
    try {
      const swept = [gitConfigIn(folder), join(folder, 'temp')].flatMap((place) =>
        sweepSecrets(place, launch.masker),
      );
      const checkpoint = swept.length > 0 ? undefined : this.#checkpoint;
      const before = checkpoint && fingerprint(job, checkpoint.index);
      (saved.workspaces ??= {})[label] = {
        folder: this.#folder,
        path,
        attempt: setting.attempt,
        checkouts,
        checkpoint,
        before,
      };
      this.#session.save();
    } catch (error) {
      warn(error);
    }
  }
}

/** Why the job cannot go on at its failed step, if it cannot. */
export function obstacleToResuming(
  { folder, checkpoint, before }: KeptWorkspace,
  { job, setting }: JobPlace,
): string | undefined {
  if (!new JobFolders(setting.launch.registry.home).holds(folder)) return 'its workspace is gone';
  if (!checkpoint) return 'it failed outside its own steps, or they handed on a secret, which was not kept';
  const isSame = checkpoint.index < job.steps.length && fingerprint(job, checkpoint.index) === before;
  return isSame ? undefined : 'the steps before the failed one have changed';
}

/** Removes the files that hold a secret, and gives their paths. */
function sweepSecrets(path: string, secrets: Secrets, levels = SWEPT.levels): string[] {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory() && levels > 0)
    return namesIn(path).flatMap((name) => sweepSecrets(join(path, name), secrets, levels - 1));
  if (!stats?.isFile() || stats.size > SWEPT.bytes || !secrets.areIn(readFileSync(path, 'utf8'))) return [];
  rmSync(path);
  return [path];
}
