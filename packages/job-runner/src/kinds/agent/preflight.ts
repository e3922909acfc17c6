import { ADAPTERS, type AgentName, isAgentName, whatIsMissing } from '@terminator-kit/agents';
import { AutomationError } from '@terminator-kit/core';
import { expandMap, matchesAny, own, parseReference, type Step } from '@terminator-kit/job-model';
import { join } from 'node:path';
import { openCall } from '../../jobs/open-call.ts';
import type { Position } from '../../repair/machine.ts';
import { type JobPlace, launchedCall, openFrame, PASSING, scopeOf } from '../../run/frames.ts';
import { withMembers } from '../../run/judges.ts';
import type { Launch, Setting } from '../../run/setting.ts';
import type { Command } from '../command/resolve-command.ts';
import { agentStartedBy } from '../command/started-agent.ts';
import { type AgentStep, chooseAgent, nameFault } from './agent-step.ts';
import { budgetOf } from './budget.ts';

const STRIPPED_HINT =
  'This server has only the variables that its MCP client gave it, and some clients strip nearly all. If the agent ' +
  "works in your terminal, pass on what it needs in the server's entry and restart the client: in Codex by name, as " +
  'env_vars = ["NAME"]; in others under "env".';

interface Need {
  name: AgentName;
  /** What the file adds to the environment. */
  declared: NodeJS.ProcessEnv;
  hasArguments: boolean;
  isConditional: boolean;
}

interface Found {
  place: JobPlace;
  step: Step;
  /** The jobs that lead to it, from the launched file's to its own. */
  trail: JobPlace[];
}

/** Refuses a launch whose agent could not start, and warns of one that may not. */
export async function checkAgents(setting: Setting, { results }: Position): Promise<void> {
  const { launch } = setting;
  const { workflow, options, warnings } = launch;
  const jobs = [...launch.jobs.filter(({ id }) => !own(results, id)), ...Object.values(workflow.blocks)];
  const launched = { setting: { ...setting, isDescribed: true }, call: launchedCall(launch), contexts: {} };
  const steps = jobs.flatMap((job) => agentStepsOf({ ...launched, job, label: job.id }, []));
  if (steps.some(({ step }) => step.kind === 'agent')) checkRunner(launch);
  const all = steps.flatMap((found) => needOf(found) ?? []);
  const needs = [...new Map(all.map((need) => [JSON.stringify(need), need])).values()];
  if (needs.length === 0) return;
  const files = new Set(steps.flatMap(({ trail }) => trail.map(({ call }) => call.workflow.file)));
  const source = JSON.stringify([...files]);
  for (const { name, declared, hasArguments, isConditional } of needs) {
    const { npmPackage, reportsCost } = ADAPTERS[name];
    const env = { ...launch.hostEnv, ...declared, ...launch.env };
    const missing = await whatIsMissing(name, { env, cwd: launch.cwd, signal: options.signal, hasArguments });
    const signs = [npmPackage, 'GITHUB_PATH', 'GITHUB_ENV', `${name} login`, `${name} auth`];
    const mayBeSetUp = signs.some((sign) => source.includes(sign));
    if (missing && !isConditional && !mayBeSetUp && !options.dryRun) {
      throw new AutomationError('MissingDependency', missing, {
        hint: options.fromClient ? STRIPPED_HINT : 'Or choose another agent with --runner.',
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

/** A job's own, or those of the local workflow that it calls. A remote one is not fetched for this. */
function agentStepsOf(place: JobPlace, callers: JobPlace[]): Found[] {
  const { job, call, setting } = place;
  const trail = [...callers, place];
  if (job.uses === undefined) {
    // In a terminal, a script's failure is seen at once. A client is told "started", and looks no further.
    const kinds = setting.launch.options.fromClient ? ['agent', 'command'] : ['agent'];
    const steps = job.steps.flatMap(withMembers).filter(({ kind }) => kinds.includes(kind));
    return steps.map((step) => ({ place, step, trail }));
  }
  const { uses } = job;
  const isCircular = callers.some((caller) => caller.job.uses === uses);
  if (isCircular || matchesAny(uses, setting.launch.settings.skipUses)) return [];
  try {
    const reference = parseReference(uses);
    if (reference.kind === 'remote') return [];
    const called = openCall(place, call.root, join(call.root, reference.path));
    return called.workflow.jobs.flatMap((inner) =>
      agentStepsOf({ ...place, call: called, job: inner, label: called.prefix + inner.id }, trail),
    );
  } catch {
    // The job itself will say what is wrong with its call.
    return [];
  }
}

function needOf({ place, step, trail }: Found): Need | undefined {
  const { launch, scratch } = place.setting;
  try {
    const frame = openFrame(place, scratch);
    const stepEnv = expandMap(step.env, scopeOf(frame, PASSING), 'env');
    const scope = scopeOf(frame, PASSING, stepEnv);
    const started =
      step.kind === 'agent'
        ? chooseAgent({ ...(step as Step<AgentStep>), allow: [] }, scope, launch)
        : agentStartedBy(frame, step as Step<Command>, stepEnv);
    if (!started) return undefined;
    const { name, args } = started;
    const declared = { ...frame.env, ...stepEnv };
    const isConditional =
      [step, ...trail.map(({ job }) => job)].some((owner) => owner.if !== undefined) ||
      (step.kind !== 'agent' && Boolean(step['continue-on-error'])) ||
      Boolean(declared.PATH?.includes('${{'));
    return { name, declared, hasArguments: args.length > 0, isConditional };
  } catch {
    // It depends on what earlier jobs give, so the step itself will say.
    return undefined;
  }
}
