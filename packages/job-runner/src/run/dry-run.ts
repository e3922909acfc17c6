import { describeError, messageOf } from '@terminator-kit/core';
import {
  conditionSource,
  type Job,
  matchesAny,
  orderJobs,
  own,
  parseExpression,
  parseReference,
  type Step,
} from '@terminator-kit/job-model';
import { join } from 'node:path';
import { PassingCopies } from '../actions/fetch-repository.ts';
import { serverUrl } from '../github/contexts.ts';
import { obstacleToResuming } from '../hosted/job-workspace.ts';
import { otherSystemOf } from '../hosted/platform.ts';
import { openCall } from '../jobs/open-call.ts';
import { legsOf } from '../jobs/strategy.ts';
import { STEP_KINDS } from '../kinds/index.ts';
import { firstLine } from '../report/plain-lines.ts';
import { kindOf, type PlanView } from '../steps/step-types.ts';
import { type Call, hasOwnWorkspace, type JobFrame, type JobPlace, openFrame, placeOf } from './frames.ts';
import type { SavedRun } from './saved-run.ts';
import type { OwnWorkspace, Setting } from './setting.ts';

const WORKSPACE_TO_BE: OwnWorkspace = {
  folder: '<job folder>',
  path: '<job folder>/<workspace>',
  source: '',
  edits: [],
  checkouts: [],
};

type Lines = string[] | Promise<string[]>;

const joined = async (parts: Lines[]): Promise<string[]> => (await Promise.all(parts)).flat();
const indent = (lines: string[]): string[] =>
  lines.flatMap((text) => text.trimEnd().split('\n')).map((line) => `  ${line}`);

/** The plan, with every command as it would run. Values that only running can give stay as written. */
export async function describePlan(
  setting: Setting,
  saved: SavedRun,
): Promise<{ text: string; needsDocker: boolean }> {
  const planner = new Planner(setting, saved);
  try {
    return { text: (await planner.describe()).join('\n'), needsDocker: planner.needsDocker };
  } finally {
    await planner.remotes.close();
  }
}

class Planner {
  needsDocker = false;
  readonly remotes: PassingCopies;
  readonly #setting: Setting;
  readonly #saved: SavedRun;
  /** What will not run here, a line each. */
  readonly #obstacles = new Set<string>();
  /** The labels of the jobs of which no leg will run. */
  readonly #leftOut = new Set<string>();

  constructor(setting: Setting, saved: SavedRun) {
    this.#setting = setting;
    this.#saved = saved;
    this.remotes = new PassingCopies(setting);
  }

  async describe(): Promise<string[]> {
    const { launch } = this.#setting;
    const { workflow, jobs, options, hosting } = launch;
    const { blocks, file, policy } = workflow;
    const describe = (job: Job | undefined, note = ''): Lines => {
      if (!job) return [];
      const restartTargets = jobs.slice(0, jobs.indexOf(job) + 1).map(({ id }) => id);
      const setting = { ...this.#setting, restartTargets, isDescribed: true };
      return this.#job(placeOf(setting, job), note);
    };
    const delegates = file['launch-command'] && !options.skipLaunch && !options.recover;
    const contents = hosting.committed ? 'your last commit' : 'your files, uncommitted ones too';
    const lines = await joined([
      [`Dry run of ${workflow.name}. Nothing is run or recorded.`],
      delegates ? ['launch-command:', ...indent([file['launch-command'] ?? ''])] : [],
      launch.prompt === undefined ? describe(blocks.agent_decision) : [],
      describe(blocks.pre),
      file.worktree ? ['The jobs run in a git worktree.'] : [],
      policy.givesJobsWorkspaces
        ? [`Each job has a workspace of its own. actions/checkout gives it ${contents}.`]
        : [],
      describe(blocks.afterCreated),
      ...jobs.map((job) =>
        own(this.#saved.position.results, job.id) ? [`${job.id}: already finished`] : describe(job),
      ),
      describe(blocks.repair, 'before each repair'),
      describe(blocks.post),
      describe(blocks.afterCompleted, 'after a success'),
      describe(blocks.afterFailed, 'after a failure'),
    ]);
    return this.#obstacles.size === 0
      ? lines
      : [...lines, 'Will not run here:', ...indent([...this.#obstacles].sort())];
  }

  #job(place: JobPlace, note = ''): Lines {
    try {
      const legs = legsOf(place)?.places ?? [place];
      if (legs.every((leg) => this.#whyNotRun(leg))) this.#leftOut.add(place.label);
      return joined(legs.map((leg) => this.#leg(leg, note)));
    } catch (error) {
      const cause = messageOf(error);
      return this.#leg(place, cause.includes('"${{') ? 'its matrix is known only when it runs' : cause);
    }
  }

  async #leg(place: JobPlace, note: string): Promise<string[]> {
    const { job, label, setting } = place;
    const needs = job.needs.length > 0 && `needs ${job.needs.join(', ')}`;
    const kept = setting.launch.options.fromFailedStep ? own(this.#saved.workspaces ?? {}, label) : undefined;
    const from = kept && obstacleToResuming(kept, place) === undefined ? (kept.checkpoint?.index ?? 0) : 0;
    const title = heading(label, [note, needs, from > 0 && `goes on in ${kept?.path}`], job);
    const docker =
      job.container || job.services ? [this.#obstruct(label, 'cannot run here: it needs Docker')] : [];
    const body = await orNote(() => {
      const cause = this.#whyNotRun(place);
      if (cause) return [this.#obstruct(label, `not run: ${cause}`)];
      if (job.uses !== undefined) return this.#call(place, job.uses);
      const ownWorkspace = hasOwnWorkspace(place) ? WORKSPACE_TO_BE : undefined;
      return this.#steps(
        openFrame({ ...place, setting: { ...setting, ownWorkspace } }, setting.scratch),
        job.steps.slice(from),
      );
    });
    this.needsDocker ||= docker.length > 0;
    return [title, ...indent([...docker, ...body])];
  }

  #whyNotRun(place: JobPlace): string | undefined {
    const { job, call } = place;
    const runsOn = otherSystemOf(place);
    if (runsOn !== undefined) return `it asks for ${runsOn}`;
    const need = job.needs.find((id) => this.#leftOut.has(call.prefix + id));
    if (need === undefined) return undefined;
    const { calls } = parseExpression(conditionSource(job.if));
    return ['always', 'cancelled', 'failure'].some((name) => calls.includes(name))
      ? undefined
      : `it needs "${need}"`;
  }

  async #call(place: JobPlace, uses: string): Promise<string[]> {
    const { setting, label } = place;
    if (matchesAny(uses, setting.launch.settings.skipUses)) return [`${uses}: left out by --skip-uses`];
    const reference = parseReference(uses);
    const remote = reference.kind === 'remote' ? [`calls ${uses}, fetched from ${serverUrl(setting)}`] : [];
    let call: Call;
    try {
      const root = reference.kind === 'remote' ? await this.remotes.fetch(reference) : place.call.root;
      call = openCall(place, root, join(root, reference.path));
    } catch (error) {
      return [...remote, this.#obstruct(label, `cannot run here: ${messageOf(error)}`)];
    }
    const jobs = orderJobs(call.workflow.jobs);
    return joined([
      remote,
      ...jobs.map((job) => this.#job({ setting, call, job, label: call.prefix + job.id, contexts: {} })),
    ]);
  }

  #steps(frame: JobFrame, steps: readonly Step[]): Promise<string[]> {
    const plan: PlanView = {
      frame,
      kinds: STEP_KINDS,
      describeSteps: (members) => this.#steps(frame, members),
      fetch: frame.call.workflow.policy.isHosted ? (reference) => this.remotes.fetch(reference) : undefined,
      obstruct: (cause) => void this.#obstruct(frame.label, cause),
    };
    return joined(
      steps.map(async (step) => {
        const kind = kindOf(plan, step);
        const notes = [kind.note, step.background && 'in the background'];
        return [
          `- ${heading(step.label, notes, step)}`,
          ...indent(await orNote(() => kind.describe(step, plan))),
        ];
      }),
    );
  }

  #obstruct(label: string, cause: string): string {
    this.#obstacles.add(`${label}: ${firstLine(cause).replace(/^(cannot run here|not run): /, '')}`);
    return cause;
  }
}

function heading(label: string, notes: (string | false | undefined)[], owner: Job | Step): string {
  const shown = [...notes, owner.if != null && `if ${String(owner.if).trim()}`].filter(Boolean);
  return shown.length > 0 ? `${label} [${shown.join('; ')}]` : label;
}

async function orNote(describe: () => Lines): Promise<string[]> {
  try {
    return await describe();
  } catch (error) {
    return [`known only when it runs (${describeError(error)})`];
  }
}
