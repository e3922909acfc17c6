import { ADAPTERS, type AgentName, isAgentName, whatIsMissing } from '@terminator-kit/agents';
import { AutomationError } from '@terminator-kit/core';
import { expandMap, own, type Step } from '@terminator-kit/job-model';
import { openFrame, PASSING, scopeOf } from '../../run/frames.ts';
import type { JobAhead } from '../../run/jobs-ahead.ts';
import { isAgent, withMembers } from '../../run/judges.ts';
import type { Launch } from '../../run/setting.ts';
import type { Command } from '../command/resolve-command.ts';
import { agentStartedBy } from '../command/started-agent.ts';
import { type AgentStep, chooseAgent, nameFault } from './agent-step.ts';
import { budgetOf, unpriced } from './budget.ts';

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

interface Found extends JobAhead {
  step: Step;
}

/** Refuses a launch whose agent could not start or be held to the budget, and warns of one that may not. */
export async function checkAgents(launch: Launch, jobs: JobAhead[]): Promise<void> {
  const { options, warnings } = launch;
  const found = jobs.flatMap((job) =>
    job.place.job.steps.flatMap(withMembers).map((step) => ({ ...job, step })),
  );
  if (found.some(({ step }) => step.kind === 'agent')) checkRunner(launch);
  checkScripts(launch, found);
  // In a terminal, a script's failure is seen at once. A client is told "started", and looks no further.
  const steps = found.filter(
    ({ step }) => step.kind === 'agent' || (options.fromClient && step.kind === 'command'),
  );
  const all = steps.flatMap((found) => needOf(found) ?? []);
  const needs = [...new Map(all.map((need) => [JSON.stringify(need), need])).values()];
  if (needs.length === 0) return;
  const files = new Set(steps.flatMap(({ trail }) => trail.map(({ call }) => call.workflow.file)));
  const source = JSON.stringify([...files]);
  for (const { name, declared, hasArguments, isConditional } of needs) {
    const { npmPackage } = ADAPTERS[name];
    const env = { ...launch.hostEnv, ...declared, ...launch.env };
    const missing = await whatIsMissing(name, { env, cwd: launch.cwd, signal: options.signal, hasArguments });
    const signs = [npmPackage, 'GITHUB_PATH', 'GITHUB_ENV', `${name} login`, `${name} auth`];
    const mayBeSetUp = signs.some((sign) => source.includes(sign));
    if (missing && !isConditional && !mayBeSetUp && !options.dryRun) {
      throw new AutomationError('MissingDependency', missing, {
        hint: options.fromClient ? STRIPPED_HINT : 'Or choose another agent with --runner.',
      });
    }
    const uncounted = unpriced(launch, name);
    if (uncounted?.isFatal && !isConditional && !options.dryRun)
      throw new AutomationError('InvalidArgument', uncounted.message);
    for (const warning of [missing, uncounted?.message])
      if (warning && !warnings.includes(warning)) warnings.push(warning);
  }
}

/** A runner may also name an entry of a runner map, or a command. */
function checkRunner({ options: { runner }, workflow }: Launch): void {
  if (!runner || isAgentName(runner) || workflow.runners || own(workflow.file.commands, runner)) return;
  throw new AutomationError('InvalidArgument', nameFault(runner) ?? '');
}

/** What an agent uses is known only when an `agent` step starts it. */
function checkScripts(launch: Launch, found: Found[]): void {
  const { usd, tokens } = budgetOf(launch);
  const script = (usd ?? tokens) && found.find(({ step }) => step.kind !== 'agent' && isAgent(step));
  if (!script) return;
  const message = `The budget cannot count the agent that ${script.place.label} › ${script.step.label} starts from a script.`;
  const holdsNothing = !launch.saved && !found.some(({ step }) => step.kind === 'agent');
  if (!holdsNothing || launch.options.dryRun) return void launch.warnings.push(message);
  throw new AutomationError('InvalidArgument', message, {
    hint: 'Make it an "agent" step, or drop the budget.',
  });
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
