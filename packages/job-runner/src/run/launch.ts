import { isAgentName } from '@terminator-kit/agents';
import {
  AutomationError,
  didYouMean,
  formatDiagnostic,
  maskError,
  Secrets,
  throwIfErrors,
} from '@terminator-kit/core';
import { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { resolve, sep } from 'node:path';
import {
  ancestorsOf,
  numbersAsText,
  type Job,
  orderJobs,
  own,
  resolveInputs,
  selectRunner,
  type Workflow,
} from '@terminator-kit/job-model';
import { repositoryAt, withoutGitLocation } from '@terminator-kit/workspace';
import { defaultEvent, readPayload } from '../github/event.ts';
import { checkHosting, hostingOf, UNHOSTED } from '../hosted/hosting.ts';
import { requireWorkflow } from '../workflow-files.ts';
import type { RunOptions } from './options.ts';
import { checkVersion, type SavedRun, type Settings } from './saved-run.ts';
import { gatherSecrets, missingSecrets } from './secrets.ts';
import type { Launch } from './setting.ts';
import { StoredSecrets } from './stored-secrets.ts';

/** Linux refuses to start a program with any one variable of 128 KiB. */
const MAX_PROMPT_BYTES = 120 * 1024;

export async function prepareLaunch(options: RunOptions): Promise<Launch> {
  const hostEnv = inheritedEnv(options.hostEnv ?? process.env);
  const registry = options.registry ?? new WorkflowRegistryService(hostEnv.WORKFLOW_MCP_HOME);
  const record = options.recover?.record;
  const here = resolve(options.cwd ?? '.');
  const stored = record && checkVersion(await registry.readState<SavedRun>(record));
  const hosting = record ? (stored?.settings.hosting ?? UNHOSTED) : hostingOf(options);
  const { workflow, findings } = requireWorkflow(
    resolve(here, options.workflowPath),
    record?.originalRepoPath ?? here,
    { ...hosting, hasPrompt: !!(record ?? options).prompt?.trim() },
  );
  if (!record) checkHosting(hosting, workflow);
  const secrets = gatherSecrets(options, here, stored?.settings.secretNames ?? [], hostEnv);
  const masker = new Secrets();
  for (const [name, secret] of Object.entries(secrets)) masker.add(secret, name);
  const storedSecrets = new StoredSecrets(masker, secrets, registry.home);

  try {
    if (record) storedSecrets.recall(registry.runDirectoryFor(record));
    const asked = record ? storedSecrets.revealRequest(record, stored) : options;
    const saved = stored && storedSecrets.revealRun(stored);
    const settings = saved?.settings ?? settingsOf(options, workflow, here);
    settings.secretNames = Object.keys(secrets);
    settings.hosting = hosting;
    Object.assign(settings, agentSettings(options, settings));
    if (options.allowProtected)
      settings.allowProtected = [...(settings.allowProtected ?? []), ...options.allowProtected];
    const jobs = selectJobs(workflow, asked.job);
    if (record && options.job !== undefined) jobNamed(jobs, options.job);
    const isSelected = (location: string): boolean =>
      !location.startsWith('jobs.') || jobs.some(({ id }) => location === `jobs.${id}`);
    const docker = findings.filter(({ code, location }) => code === 'needs-docker' && isSelected(location));
    if (!options.dryRun) throwIfErrors(docker);

    const trigger = workflow.triggers.get(settings.event);
    const given = { ...(settings.payload?.inputs as object), ...asked.inputs };
    const { values, undeclared } = resolveInputs(trigger?.inputs, given);
    if (undeclared.length > 0 && !record && !settings.payload && workflow.policy.refusesUndeclaredInputs)
      throw new AutomationError('InvalidArgument', undeclared.join('\n'));
    const missing = Object.entries(trigger?.secrets ?? {}).find(
      ([name, secret]) => secret?.required && !own(secrets, name),
    );
    if (missing && !options.dryRun) throw missingSecrets([missing[0]]);
    if (asked.prompt) checkPrompt(asked.prompt);
    return {
      options,
      workflow,
      jobs,
      cwd: record?.originalRepoPath ?? (await checkoutFor(workflow, here)),
      registry,
      // From a git hook, git's variables would point the steps at the user's checkout.
      hostEnv: workflow.file.worktree ? withoutGitLocation(hostEnv) : hostEnv,
      prompt: asked.prompt?.trim() ? asked.prompt : undefined,
      env: asked.env ?? {},
      inputs: workflow.policy.hasTypedInputs ? values : numbersAsText(values),
      selection: {
        runner: selectRunner(workflow, options.runner ?? asked.runner),
        command: declaredName('command', asked.command, workflow.file.commands),
        choice: declaredName('choice', asked.choice, workflow.file.choices),
      },
      settings,
      hosting,
      secrets,
      masker,
      storedSecrets,
      warnings: [
        ...findings
          .filter(({ level }) => level === 'warning')
          .map((found) => formatDiagnostic({ ...found, level: 'error' })),
        ...undeclared,
      ],
      saved,
    };
  } catch (error) {
    throw maskError(error, masker);
  }
}

export function checkPrompt(prompt: string): void {
  if (Buffer.byteLength(prompt) <= MAX_PROMPT_BYTES && !prompt.includes('\0')) return;
  throw new AutomationError(
    'InvalidArgument',
    `A prompt must be text of at most ${MAX_PROMPT_BYTES / 1024} KiB`,
    {
      hint: 'Put the long part in a file, and name that file in the prompt.',
    },
  );
}

async function checkoutFor({ policy }: Workflow, here: string): Promise<string> {
  const root = policy.launchRoot;
  if (root === undefined || root === here) return here;
  if (here.startsWith(root + sep)) return root;
  // A folder that is no checkout, such as the home, is not what the file means to check out.
  return policy.givesJobsWorkspaces && !(await repositoryAt(here)) ? root : here;
}

function settingsOf(options: RunOptions, workflow: Workflow, here: string): Settings {
  const { parallel = 1, keepGoing = false, vars = {}, skipUses = [] } = options;
  if (!Number.isInteger(parallel) || parallel < 1) {
    throw new AutomationError('InvalidArgument', '--parallel must be a whole number of at least 1');
  }
  const triggers = [...workflow.triggers.keys()];
  if (options.event !== undefined && triggers.length > 0 && !triggers.includes(options.event)) {
    const message = `${workflow.name} does not run on "${options.event}". Its triggers are: ${triggers.join(', ')}.`;
    throw new AutomationError('InvalidArgument', message);
  }
  const event = options.event ?? defaultEvent(workflow);
  const payload = options.eventFile === undefined ? undefined : readPayload(resolve(here, options.eventFile));
  return { keepGoing, parallel, event, payload, vars, skipUses, secretNames: [] };
}

/** Given once, these last through the run's recoveries. */
function agentSettings(
  { runner, budgetUsd: usd, budgetTokens: tokens }: RunOptions,
  earlier: Settings,
): Partial<Settings> {
  if (usd !== undefined && !(Number.isFinite(usd) && usd > 0))
    throw new AutomationError('InvalidArgument', '--budget-usd must be a number above 0');
  if (tokens !== undefined && !(Number.isInteger(tokens) && tokens > 0))
    throw new AutomationError('InvalidArgument', '--budget-tokens must be a whole number of at least 1');
  return {
    ...(isAgentName(runner) && { agent: runner }),
    ...((usd ?? tokens) && { budget: { ...earlier.budget, ...(usd && { usd }), ...(tokens && { tokens }) } }),
  };
}

function selectJobs(workflow: Workflow, only: string | undefined): Job[] {
  const ordered = orderJobs(workflow.jobs);
  if (only === undefined) return ordered;
  const wanted = ancestorsOf(ordered, only).add(jobNamed(ordered, only).id);
  return ordered.filter(({ id }) => wanted.has(id));
}

function jobNamed(jobs: Job[], name: string): Job {
  const job = jobs.find(({ id }) => id === name);
  if (job) return job;
  const ids = jobs.map(({ id }) => id);
  throw new AutomationError(
    'InvalidArgument',
    `There is no job "${name}".${didYouMean(name, ids)} Jobs: ${ids.join(', ')}.`,
  );
}

function declaredName(kind: string, name: string | undefined, declared: object = {}): string | undefined {
  if (!name || Object.hasOwn(declared, name)) return name || undefined;
  const names = Object.keys(declared);
  // A host passes its preferred command to every workflow, those with no commands included.
  if (names.length === 0 && (kind === 'command' || name === 'default')) return undefined;
  const known = names.length > 0 ? `Declared: ${names.join(', ')}.` : 'The workflow declares none.';
  throw new AutomationError(
    'InvalidArgument',
    `There is no ${kind} "${name}".${didYouMean(name, names)} ${known}`,
  );
}

/** What describes an enclosing run's step, when this run was launched from one. */
const OUTER_STEP =
  /^(WORKFLOW_(ACTIVE_\w+|OUTCOME|REVISION|WORKTREE_PATH|STATUS_FILE|DECISION_FILE|MCP_OWN_TERMINAL)|GITHUB_ACTION_\w+)$/;

function inheritedEnv(hostEnv: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isNested = hostEnv.WORKFLOW_RUN_ID !== undefined;
  const kept = Object.entries(hostEnv).filter(
    ([name]) => !OUTER_STEP.test(name) && !(isNested && name.startsWith('INPUT_')),
  );
  return Object.fromEntries(kept);
}
