import { describeError, hasCode } from '@terminator-kit/core';
import { join } from 'node:path';
import { matchesAny, type Step, type Variables } from '@terminator-kit/job-model';
import { contextVariables } from '../github/contexts.ts';
import { ownCommand } from '../launch/bin-directory.ts';
import { runProcess } from '../steps/run-process.ts';
import { processEnvironment } from '../steps/step-environment.ts';
import type { Failure, StepList, StepPlace } from '../steps/step-types.ts';
import type { ActionUse, ActiveUse } from './action-use.ts';
import { builtInFor } from './built-in/index.ts';
import { type Action, findAction, inputsFor, warn } from './find-action.ts';
import { runStage, runStageAfterJob, type Stage } from './stage-step.ts';

/** One step's use of a JavaScript action, through its three stages. */
class Use {
  readonly #action: Action;
  readonly #step: Step<ActionUse>;
  readonly #place: StepPlace;
  /** What each stage so far has saved. */
  readonly #states: Variables[] = [];

  constructor(action: Action, step: Step<ActionUse>, place: StepPlace) {
    this.#action = action;
    this.#step = step;
    this.#place = place;
  }

  async run(active: ActiveUse, script: 'pre' | 'main' | 'post'): Promise<Failure | undefined> {
    const { runs, github } = this.#action;
    const { list } = active;
    if (runs.post && this.#states.length === 0) runStageAfterJob(list, this.stage('post'));
    const named = (prefix: string, values: Variables, spell: (name: string) => string): Variables =>
      Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + spell(name), value]));
    const env = processEnvironment(active, {
      ...contextVariables('GITHUB', github),
      ...named('INPUT_', inputsFor(active, this.#action), (name) => name.replaceAll(' ', '_').toUpperCase()),
      ...named('STATE_', Object.assign({}, ...this.#states) as Variables, String),
    });
    this.#states.push(active.exports.state);
    const argv = [ownCommand()[0], join(github.action_path, runs[script] ?? '')];
    const exitCode = await runProcess(active, { argv, env, cwd: list.attempt.frame.setting.checkout.path });
    return exitCode === 0 ? undefined : { message: `exited with code ${exitCode}` };
  }

  stage(script: 'pre' | 'post'): Stage {
    return {
      title: script === 'pre' ? 'Pre' : 'Post',
      of: this.#step,
      place: this.#place,
      condition: this.#action.runs[`${script}-if`] ?? 'always()',
      run: (active) => this.run(active, script),
    };
  }
}

/** By job attempt: the uses whose `pre` has had its turn. */
const begun = new WeakMap<object, Map<Step, Use>>();

/** The `pre` script of a remote action comes before the job's first step. */
export async function runPreScript(
  list: StepList,
  step: Step<ActionUse>,
  place: StepPlace,
): Promise<Failure | undefined> {
  const { attempt } = list;
  const { uses } = step;
  if (uses.startsWith('.') || builtInFor(uses) || matchesAny(uses, attempt.session.launch.settings.skipUses))
    return undefined;
  let action: Action;
  try {
    action = await findAction(list, uses, list.signal);
  } catch (error) {
    // An action that only this host cannot have fails its own step.
    const failsJob = hasCode(error, 'InvalidFile') && attempt.frame.call.workflow.policy.checksActionsFirst;
    return failsJob ? { step: step.label, message: describeError(error) } : undefined;
  }
  if (!action.runs.pre || action.steps) return undefined;
  const use = new Use(action, step, place);
  begun.set(attempt, (begun.get(attempt) ?? new Map<Step, Use>()).set(step, use));
  return runStage(list, use.stage('pre'));
}

export async function runJavaScript(active: ActiveUse, action: Action): Promise<Failure | undefined> {
  const { list, step, place, progress } = active;
  const prepared = begun.get(list.attempt)?.get(step);
  begun.get(list.attempt)?.delete(step);
  const use = prepared ?? new Use(action, step, place);
  if (prepared || !action.runs.pre) return use.run(active, 'main');
  if (action.inWorkspace && !list.attempt.frame.call.workflow.policy.runsLocalPreScripts) {
    warn(active, `The pre script of ${step.uses} is not run: GitHub runs none for a local action`);
    return use.run(active, 'main');
  }
  return (await runStage({ ...list, signal: progress.signal }, use.stage('pre'))) ?? use.run(active, 'main');
}
