import { AutomationError, describeError } from '@terminator-kit/core';
import {
  type RunRecord,
  shellWord,
  statusOf,
  type WorkflowRegistryService,
} from '@terminator-kit/run-registry';
import { isDeepStrictEqual } from 'node:util';
import { listSome } from '../paths.ts';
import { workBesideTree } from '../worktree/changes.ts';
import { assertNotReopened, whileIdle } from '../worktree/remove.ts';
import { RunFiles } from '../worktree/run-files.ts';
import { type Survey, survey, treeOfWork } from '../worktree/survey.ts';
import { assertAtRest, assertMeant, assertPassed, hasPassed } from './admission.ts';
import { assertNoNestedWork, changedSinceEnd, commitLeftovers, settleIgnored } from './gather.ts';
import { type Delivery, mergeIntoCheckout } from './into-checkout.ts';
import { ownMessage } from './message.ts';
import { openPullRequest } from './pull-request.ts';
import { type Clash, type Judges, MergeClash, mergeCommand, type MergeRequest } from './request.ts';
import { previewMerge } from './standing.ts';
import { abandonTrial, tryOut } from './trial.ts';

interface Merged {
  /** The branch that took the work, or `HEAD`. */
  into: string;
  /** False when it held all of the work already. */
  changed: boolean;
  pullRequest?: string;
}

/** Lands a run's work in the checkout that launched it, which stays as it was unless all goes well. */
export async function mergeRun(
  registry: WorkflowRegistryService,
  named: RunRecord,
  request: MergeRequest,
): Promise<Merged> {
  if (request.message?.trim() === '')
    throw new AutomationError('InvalidArgument', 'The commit message is empty');
  await assertMeant(registry, named, request);
  return whileIdle(registry, named, async (record) => {
    const files = await RunFiles.require(record, registry.runDirectoryFor(record));
    assertPassed(record, request);
    return files.checkout.whileNothingLands(() =>
      files.alone(async () => {
        await assertNotReopened(registry, record);
        return new Merge(files, request).run();
      }),
    );
  });
}

class Merge {
  readonly #files: RunFiles;
  readonly #request: MergeRequest;
  readonly #message: string;
  #into = '';
  #onto = '';

  constructor(files: RunFiles, request: MergeRequest) {
    this.#files = files;
    this.#request = request;
    this.#message = request.message ?? ownMessage(files) ?? `Add the work of run ${files.record.runKey}`;
  }

  async run(): Promise<Merged> {
    const files = this.#files;
    const { checkout, record } = files;
    const { onNotice, pr } = this.#request;
    await assertAtRest(checkout);
    await abandonTrial(files);
    const { into, target } = await this.#target();
    [this.#into, this.#onto] = [into, target];
    const { found, judges, hasCommitted } = await this.#gather();
    for (const work of await workBesideTree(files, found)) onNotice('warning', `not merged: ${work}`);

    const { landed } = files.manifest;
    const carriers = [found.tip, ...(landed?.tip === found.tip ? [landed.commit] : [])];
    for (const commit of carriers) if (await checkout.holds(target, commit)) return { into, changed: false };
    const delivery = await this.#delivery(found, target, hasCommitted);
    const hasMoved = !pr && !(await checkout.holds(found.tip, target));
    if (hasMoved)
      this.#assertNoConflict((await previewMerge(checkout, target, delivery.commit)).conflicts, delivery);
    if (judges && (hasMoved || !(await this.#isJudged(judges, found)))) {
      await this.#retest(found, judges, hasMoved ? target : undefined, delivery);
    }
    if (!hasPassed(record)) onNotice('warning', `the run had not succeeded (${statusOf(record)}).`);
    for (const change of record.testChanges ?? []) onNotice('warning', change);
    if (pr) {
      const pullRequest = await openPullRequest(files, { ...delivery, into });
      files.note({ landed: { tip: found.tip, commit: delivery.commit } });
      return { into, changed: true, pullRequest };
    }
    return { into, changed: await this.#land(found, target, delivery) };
  }

  async #target(): Promise<{ into: string; target: string }> {
    const { checkout } = this.#files;
    const branch = await checkout.run('branch', '--show-current');
    return { into: branch || 'HEAD', target: await checkout.run('rev-parse', '--verify', 'HEAD') };
  }

  /** Gets all of the work into commits, if it may land. */
  async #gather(): Promise<{ found: Survey; judges?: Judges; hasCommitted: boolean }> {
    const [files, request] = [this.#files, this.#request];
    const { record, worktree } = files;
    if (worktree) await assertAtRest(worktree);
    const found = await survey(files);
    // Some of it is recognised by the checkout's .gitignore, which this very merge may change.
    files.note({ brought: found.brought });
    await assertNoNestedWork(files, found);
    const judges = await this.#judges();
    const changed = judges || request.force ? [] : await changedSinceEnd(files, found);
    const hasLanded = found.work.length === 0 && files.manifest.landed?.tip === found.tip;
    if (changed.length > 0 && !hasLanded) {
      const message = `The work of run ${record.runKey} has changed since it passed, in ${listSome(changed)}`;
      throw new AutomationError('Conflict', message, {
        hint: `No job will judge that. To merge it all the same: ${mergeCommand(record, request, '--force')}`,
      });
    }
    const included = await settleIgnored(files, found, request);
    const hasCommitted = await commitLeftovers(files, found, included, this.#message);
    if (hasCommitted) request.onNotice('info', 'Committed what the run had left uncommitted.');
    return { found: hasCommitted ? await survey(files) : found, judges, hasCommitted };
  }

  /** A run that is forced in has no verdict to keep true. */
  async #judges(): Promise<Judges | undefined> {
    const { record, manifest } = this.#files;
    if (!hasPassed(record)) return undefined;
    try {
      const judges = await this.#request.judges?.(record);
      return judges?.jobs.length ? judges : undefined;
    } catch (error) {
      // The workflow is needed only if it turns out that something must be judged again.
      const run = (): Promise<string> => Promise.resolve(describeError(error));
      return manifest.judges?.length === 0
        ? undefined
        : { jobs: manifest.judges ?? ['its jobs'], copy: [], run };
    }
  }

  /** Whether every judge passed on just the work that is to land. */
  async #isJudged({ jobs }: Judges, found: Survey): Promise<boolean> {
    const { seen, judged = {} } = this.#files.manifest;
    if (!seen) return true;
    if (!jobs.every((job) => isDeepStrictEqual(judged[job], seen))) return false;
    return (await changedSinceEnd(this.#files, found)).length === 0;
  }

  async #delivery(found: Survey, target: string, hasCommitted: boolean): Promise<Delivery> {
    const files = this.#files;
    const { checkout, record } = files;
    const { squash, pr, message: given, onNotice } = this.#request;
    const message = this.#message;
    const { smuggled, tip } = found;
    if (smuggled.length > 0)
      onNotice(
        'warning',
        `the run committed ${listSome(smuggled)}, which was brought in. Its work lands as one commit, without that.`,
      );
    if (smuggled.length > 0 || (squash && pr)) {
      const parent = await checkout.run('merge-base', target, tip);
      // The same commit each time, so that it can be pushed again.
      const date = await checkout.run('log', '-1', '--no-show-signature', '--format=%cI', tip);
      const dated = checkout.with({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
      return {
        commit: await dated.draft(await treeOfWork(files, found), parent, message),
        message,
        how: 'squash',
      };
    }
    if (squash) return { commit: tip, message, how: 'squash' };
    const ofMerge = [`Merge run ${record.runKey}`, ownMessage(files)].filter(Boolean).join(': ');
    // A message that was given must be used somewhere.
    const how = given !== undefined && !hasCommitted ? 'merge-commit' : 'merge';
    return { commit: tip, message: given ?? (pr ? message : ofMerge), how };
  }

  async #retest(
    found: Survey,
    judges: Judges,
    target: string | undefined,
    delivery: Delivery,
  ): Promise<void> {
    const { record } = this.#files;
    const { onNotice } = this.#request;
    const why = target ? `${this.#into} has moved on` : 'The work has changed since it was judged';
    onNotice('info', `${why}. Testing again: ${judges.jobs.join(', ')}`);
    const { conflicts = [], failure } = await tryOut(this.#files, found, judges, { target, onNotice });
    this.#assertNoConflict(conflicts, delivery);
    this.#files.note({ retest: failure === undefined ? undefined : { into: target && this.#into, failure } });
    if (failure === undefined) return;
    const what = target ? `together with ${this.#into}` : 'as it now is';
    const untested = mergeCommand(record, {
      ...this.#request,
      judges: undefined,
      force: this.#request.force || !target,
    });
    const message = `Run ${record.runKey} does not pass ${what}: ${failure}`;
    const hint = `${this.#into} is unchanged. To merge it untested: ${untested}`;
    if (!target) throw new AutomationError('Conflict', message, { hint });
    throw this.#clash(message, hint, { conflicts: [], failure });
  }

  async #land(found: Survey, target: string, delivery: Delivery): Promise<boolean> {
    const { checkout, record } = this.#files;
    await assertAtRest(checkout);
    if (!isDeepStrictEqual(await this.#target(), { into: this.#into, target })) {
      throw new AutomationError(
        'Conflict',
        `${this.#into} moved while run ${record.runKey} was being checked`,
        {
          hint: `Nothing was merged. Try again: ${mergeCommand(record, this.#request)}`,
        },
      );
    }
    const earlier = Number(await checkout.run('rev-list', '--count', `${target}..${found.base}`));
    this.#assertNoConflict(await mergeIntoCheckout(checkout, delivery), delivery);
    const { target: commit } = await this.#target();
    this.#files.note({ landed: { tip: found.tip, commit }, retest: undefined });
    if (earlier > 0)
      this.#request.onNotice(
        'warning',
        `the merge also brought ${earlier} earlier commit(s) that the run started from.`,
      );
    return commit !== target;
  }

  #assertNoConflict(conflicts: string[], { commit }: Delivery): void {
    if (conflicts.length === 0) return;
    const { checkout, record } = this.#files;
    const short = commit.slice(0, 12);
    throw this.#clash(
      `Run ${record.runKey} conflicts with ${this.#into} in ${listSome(conflicts)}`,
      `${this.#into} is unchanged, and all of the run's work is committed at ${short}. To resolve it yourself: git -C ${shellWord(checkout.directory)} merge ${short}`,
      { conflicts },
    );
  }

  #clash(message: string, hint: string, what: Pick<Clash, 'conflicts' | 'failure'>): MergeClash {
    const resolve = `To hand it to the agent: ${mergeCommand(this.#files.record, this.#request, '--resolve')}`;
    return new MergeClash(message, `${hint}\n${resolve}`, { ...what, target: this.#onto, into: this.#into });
  }
}
