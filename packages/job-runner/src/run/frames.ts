import { basename, join, relative, sep } from 'node:path';
import {
  expand,
  expandMap,
  type Inputs,
  inputsAsText,
  inputVariable,
  type Job,
  repositoryOf,
  type Scope,
  type Status,
  type Variables,
  type Workflow,
} from '@terminator-kit/job-model';
import { type Context, githubContext, runnerContext } from '../github/contexts.ts';
import type { Wait } from '../repair/machine.ts';
import { decisionInstructions, revisionNotes } from '../repair/prompts.ts';
import type { Launch, Setting } from './setting.ts';

/** The launched workflow, or one that a job called. */
export interface Call {
  workflow: Workflow;
  /** The folder of the repository that it is in. */
  root: string;
  /** That repository, if it is not the launched one. */
  remote?: { repository: string; ref: string };
  /** Its verdict decides whether the run's work stands. */
  isJudge?: boolean;
  /** The event that it sees, if not the launch's. */
  event?: string;
  inputs: Inputs;
  secrets: Variables;
  /** The labels of the calling jobs, each followed by ` / `. */
  prefix: string;
  depth: number;
}

export interface JobPlace {
  setting: Setting;
  call: Call;
  job: Job;
  label: string;
  /** `needs`, and for a matrix leg `matrix` and `strategy`. */
  contexts: Context;
  /** Where the job stopped, if it is going on after an approval. */
  approved?: Wait;
}

/** One attempt at a job, as its steps see it. */
export interface JobFrame extends JobPlace {
  github: Context;
  runner: Context;
  /** Lies over the host's variables and under the file's. Only processes see it. */
  privateEnv: Variables;
  /** Grows through `GITHUB_ENV`. */
  env: Variables;
  /** Grows through `GITHUB_PATH`; the first is searched first. */
  paths: string[];
  /** The `WORKFLOW_*` variables, which nothing overrides. */
  variables: Variables;
}

export const PASSING: Status = { success: true, failure: false, cancelled: false };
const SOLE_LEG = { 'fail-fast': true, 'job-index': 0, 'job-total': 1, 'max-parallel': 1 };

function launchedCall({ workflow, cwd, inputs, secrets }: Launch): Call {
  return { workflow, root: repositoryOf(workflow.path) ?? cwd, inputs, secrets, prefix: '', depth: 0 };
}

/** A job or a block of the launched workflow. */
export function placeOf(setting: Setting, job = setting.launch.jobs[0] as Job): JobPlace {
  return { setting, call: launchedCall(setting.launch), job, label: job.id, contexts: {} };
}

/** The blocks around the jobs, such as `pre`, are about the user's checkout, and stay in it. */
export function hasOwnWorkspace({ call, job }: JobPlace): boolean {
  return call.workflow.policy.givesJobsWorkspaces && job.at[0] === 'jobs';
}

/** What a job's own keys can see, before any step. */
export function jobScope(place: JobPlace, status = PASSING): Scope {
  return scopeOf(openFrame(place, place.setting.scratch, false), status);
}

export function openFrame(place: JobPlace, temp: string, withJobKeys = true): JobFrame {
  const { setting, call, job } = place;
  const { launch } = setting;
  const frame: JobFrame = {
    ...place,
    github: githubContext(setting, job.id, call.event),
    runner: runnerContext(setting, join(temp, 'temp')),
    privateEnv: {},
    env: {},
    paths: [],
    variables: {
      WORKFLOW_NAME: launch.workflow.name,
      WORKFLOW_RUN_DIR: setting.directory,
      WORKFLOW_RUN_ID: setting.runId,
      WORKFLOW_RUN_KEY: setting.runKey,
      WORKFLOW_JOB_NAME: job.id,
      WORKFLOW_CONTEXT: launch.prompt ?? '',
      WORKFLOW_RUNNER: launch.selection.runner ?? '',
      WORKFLOW_ORIGINAL_REPO_PATH: launch.cwd,
      ...setting.variables,
    },
  };
  // As on GitHub, there is none before the job has one. The user's checkout must not stand in for it.
  if (hasOwnWorkspace(place)) frame.github.workspace = setting.ownWorkspace?.path ?? '';
  const { file } = call.workflow;
  frame.env = expandMap(file.env, scopeOf(frame, PASSING), 'env');
  if (!withJobKeys) return frame;
  Object.assign(frame.env, expandMap(job.env, scopeOf(frame, PASSING), 'env'));
  const scope = scopeOf(frame, PASSING);
  frame.variables.JOB_SYSTEM_PROMPT = [
    expand(file['system-prompt'], scope),
    expand(job['system-prompt'], scope),
    revisionNotes(setting.variables.WORKFLOW_REVISION),
    setting.repairNotes,
    decisionInstructions(setting.restartTargets),
  ]
    .map((text) => text.trim())
    .filter(Boolean)
    .join('\n\n');
  return frame;
}

export function inputVariables({ inputs }: Call): Variables {
  return Object.fromEntries(
    Object.entries(inputsAsText(inputs)).map(([name, text]) => [inputVariable(name), text]),
  );
}

/** `stepEnv` lies over the job's; `contexts` are added to the job's, or replace them. */
export function scopeOf(
  frame: JobFrame,
  status: Status,
  stepEnv: Variables = {},
  contexts: Context = {},
): Scope {
  const { launch, checkout } = frame.setting;
  const { envContextSeesHost, hasTypedInputs } = frame.call.workflow.policy;
  const inherited = envContextSeesHost ? { ...launch.hostEnv, ...inputVariables(frame.call) } : {};
  const env = caseless(inherited, { ...frame.env, ...stepEnv, ...launch.env, ...frame.variables });
  const isPending: Scope['isPending'] = ({ context, key = '' }) =>
    context === 'env'
      ? !Object.keys(env).some((name) => name.toLowerCase() === key.toLowerCase())
      : ['steps', 'needs', 'matrix'].includes(context) && !(context in frame.contexts);
  return {
    status,
    workspace: checkout.path,
    flagsEqualText: !hasTypedInputs,
    isPending: frame.setting.isDescribed ? isPending : undefined,
    contexts: {
      github: frame.github,
      runner: frame.runner,
      vars: launch.settings.vars,
      secrets: frame.call.secrets,
      inputs: frame.call.inputs,
      runConfig: frame.call.workflow.file.runConfig ?? {},
      strategy: SOLE_LEG,
      steps: {},
      job: jobContext(frame, status),
      ...frame.contexts,
      env,
      ...contexts,
    },
  };
}

/** Unlike those of `github`, its `workflow_*` name the file that defines the job, which may be a called one. */
export function jobContext({ github, call }: JobFrame, status: Status): Context {
  const path = relative(call.root, call.workflow.path).replaceAll(sep, '/');
  const { repository, ref } = call.remote ?? (github as Variables);
  return {
    status: statusWord(status),
    workflow_file_path: path,
    workflow_repository: repository,
    workflow_ref: repository && `${repository}/${path}@${ref}`,
    // A fetched repository is kept in a folder that is named for its commit.
    workflow_sha: call.remote ? basename(call.root) : github.sha,
  };
}

export function statusWord({ cancelled, failure }: Status): string {
  return cancelled ? 'cancelled' : failure ? 'failure' : 'success';
}

/** Expressions ignore case and take the first match, so `env.home` must find the file's own before `HOME`. */
function caseless(inherited: NodeJS.ProcessEnv, declared: Variables): NodeJS.ProcessEnv {
  return { ...declared, ...inherited, ...declared };
}
