import { writeAtomically } from '@terminator-kit/core';
import { writeFileSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { inputsAsText, toText, type Variables } from '@terminator-kit/job-model';
import type { Setting } from '../run/setting.ts';
import { refsOf } from './event.ts';
import { localPayload } from './local-payload.ts';

export type Context = Record<string, unknown>;

const SYSTEMS: Record<string, string> = { darwin: 'macOS', win32: 'Windows' };
/** Properties of the `github` context that have no variable. */
const CONTEXT_ONLY = ['event', 'token', 'repositoryUrl', 'secret_source', 'action_status'];

export function serverUrl({ launch }: Setting): string {
  const url = launch.env.GITHUB_SERVER_URL || launch.hostEnv.GITHUB_SERVER_URL || 'https://github.com';
  return url.replace(/\/$/, '');
}

/** `ownEvent` is that of a called workflow, here and below. */
function eventPayload(setting: Setting, ownEvent?: string): Context {
  const { launch } = setting;
  const { event, payload } = ownEvent ? { event: ownEvent, payload: undefined } : launch.settings;
  // In the payload, unlike the `inputs` context, every input is text.
  return {
    ...(payload ?? localPayload(event, setting.checkout, serverUrl(setting), actorOf(setting))),
    ...(event === 'workflow_dispatch' && { inputs: inputsAsText(launch.inputs) }),
  };
}

function eventPath({ scratch }: Setting, ownEvent?: string): string {
  return join(scratch, `${ownEvent ?? 'event'}.json`);
}

/** Writes the file that `GITHUB_EVENT_PATH` names. */
export function writeEvent(setting: Setting, ownEvent?: string): void {
  const [path, text] = [eventPath(setting, ownEvent), JSON.stringify(eventPayload(setting, ownEvent))];
  // A job that another call began may be reading it.
  if (ownEvent) writeAtomically(path, text);
  else writeFileSync(path, text);
}

export function githubContext(setting: Setting, jobId: string, ownEvent?: string): Context {
  const { launch, checkout } = setting;
  const event = ownEvent ?? launch.settings.event;
  const payload = eventPayload(setting, ownEvent);
  const { ref = checkout.ref, head_ref, base_ref } = refsOf(event, payload);
  const repository = launch.env.GITHUB_REPOSITORY ?? checkout.repository;
  const server = serverUrl(setting);
  const api = server === 'https://github.com' ? 'https://api.github.com' : `${server}/api`;
  const actor = actorOf(setting);
  return {
    action: '',
    actor,
    api_url: server === 'https://github.com' ? api : `${api}/v3`,
    base_ref,
    event: payload,
    event_name: event,
    event_path: eventPath(setting, ownEvent),
    graphql_url: `${api}/graphql`,
    head_ref,
    job: jobId,
    ref,
    ref_name: ref.replace(/^refs\/[^/]+\//, ''),
    ref_protected: false,
    ref_type: ref && (ref.startsWith('refs/tags/') ? 'tag' : 'branch'),
    repository,
    repository_owner: repository.split('/')[0],
    repositoryUrl: repository && `${server.replace(/^https?/, 'git')}/${repository}.git`,
    retention_days: '90',
    run_attempt: String(setting.attempt),
    run_id: setting.runNumber,
    run_number: '1',
    secret_source: 'Actions',
    server_url: server,
    sha: checkout.sha,
    token: launch.secrets.GITHUB_TOKEN ?? '',
    triggering_actor: actor,
    workflow: launch.workflow.file.name ?? relative(launch.cwd, launch.workflow.path),
    workflow_ref: repository && `${repository}/${relative(launch.cwd, launch.workflow.path)}@${ref}`,
    workflow_sha: checkout.sha,
    workspace: checkout.path,
  };
}

export function runnerContext({ launch, ownWorkspace }: Setting, temp: string): Context {
  const debug = [launch.secrets, launch.settings.vars].some((values) => values.ACTIONS_STEP_DEBUG === 'true');
  return {
    name: hostname(),
    os: SYSTEMS[process.platform] ?? 'Linux',
    arch: process.arch === 'ia32' ? 'X86' : process.arch.toUpperCase(),
    environment: 'self-hosted',
    temp,
    // Not the folder around the user's own checkout, since steps build in it.
    workspace: dirname(ownWorkspace?.path ?? temp),
    tool_cache: join(launch.registry.home, 'tool-cache'),
    ...(debug && { debug: '1' }),
  };
}

/** `GITHUB_SHA` for `github.sha`, and so on. */
export function contextVariables(prefix: string, context: Context): Variables {
  return Object.fromEntries(
    Object.entries(context)
      .filter(([name]) => !CONTEXT_ONLY.includes(name))
      .map(([name, value]) => [`${prefix}_${name.toUpperCase()}`, toText(value)]),
  );
}

function actorOf({ launch }: Setting): string {
  const given = (name: string): string | undefined => launch.env[name] ?? launch.hostEnv[name];
  try {
    return given('GITHUB_ACTOR') ?? given('USER') ?? userInfo().username;
  } catch {
    // A container's user may have no entry in the password file.
    return 'user';
  }
}
