import { ADAPTERS, type AgentName, isAgentName, whatIsMissing } from '@terminator-kit/agents';
import { AutomationError } from '@terminator-kit/core';
import { expandMap, type Job, own, type Step } from '@terminator-kit/job-model';
import type { Position } from '../../repair/machine.ts';
import { launchedCall, openFrame, PASSING, scopeOf } from '../../run/frames.ts';
import { withMembers } from '../../run/judges.ts';
import type { Launch, Setting } from '../../run/setting.ts';
import { type AgentStep, chooseAgent, nameFault } from './agent-step.ts';
import { budgetOf } from './budget.ts';

interface Need {
  name: AgentName;
  /** What the file adds to the environment. */
  declared: NodeJS.ProcessEnv;
  hasArguments: boolean;
  isConditional: boolean;
}

/** Refuses a launch whose agent could not start, and warns of one that may not. */
export async function checkAgents(setting: Setting, { results }: Position): Promise<void> {
  const { launch } = setting;
  const { workflow, options, warnings } = launch;
  const jobs = [...launch.jobs.filter(({ id }) => !own(results, id)), ...Object.values(workflow.blocks)];
  const steps = jobs.flatMap((job) =>
    job.steps
      .flatMap(withMembers)
      .flatMap((step) => (step.kind === 'agent' ? { job, step: step as Step<AgentStep> } : [])),
  );
  if (steps.length === 0) return;
  checkRunner(launch);
  const all = steps.flatMap(({ job, step }) => needOf(setting, job, step) ?? []);
  const needs = [...new Map(all.map((need) => [JSON.stringify(need), need])).values()];
  const source = JSON.stringify(workflow.file);
  for (const { name, declared, hasArguments, isConditional } of needs) {
    const { npmPackage, reportsCost } = ADAPTERS[name];
    const env = { ...launch.hostEnv, ...declared, ...launch.env };
    const missing = await whatIsMissing(name, { env, cwd: launch.cwd, signal: options.signal, hasArguments });
    const mayBeSetUp = [npmPackage, 'GITHUB_PATH', 'GITHUB_ENV'].some((sign) => source.includes(sign));
    if (missing && !isConditional && !mayBeSetUp && !options.dryRun) {
      throw new AutomationError('MissingDependency', missing, {
        hint: 'Or choose another agent with --runner.',
      });
    }
    const { usd, tokens } = budgetOf(launch);
    const isUnlimited = usd !== undefined && tokens === undefined && !reportsCost;
    const unlimited = isUnlimited && `${name} reports no cost, so only a budget of tokens can stop it.`;
    for (const warning of [missing, unlimited])
      if (warning && !warnings.includes(warning)) warnings.push(warning);
  }
}

/** A runner may also name an entry of a runner map, or a command. */
function checkRunner({ options: { runner }, workflow }: Launch): void {
  if (!runner || isAgentName(runner) || workflow.runners || own(workflow.file.commands, runner)) return;
  throw new AutomationError('InvalidArgument', nameFault(runner) ?? '');
}

function needOf(setting: Setting, job: Job, step: Step<AgentStep>): Need | undefined {
  const { launch } = setting;
  try {
    const place = {
      setting: { ...setting, isDescribed: true },
      call: launchedCall(launch),
      job,
      label: job.id,
    };
    const frame = openFrame({ ...place, contexts: {} }, setting.scratch);
    const stepEnv = expandMap(step.env, scopeOf(frame, PASSING), 'env');
    const { name, args } = chooseAgent({ ...step, allow: [] }, scopeOf(frame, PASSING, stepEnv), launch);
    const declared = { ...frame.env, ...stepEnv };
    const isConditional = (job.if ?? step.if) !== undefined || Boolean(declared.PATH?.includes('${{'));
    return { name, declared, hasArguments: args.length > 0, isConditional };
  } catch {
    // It depends on what earlier jobs give, so the step itself will say.
    return undefined;
  }
}
