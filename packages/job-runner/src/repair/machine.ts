import { own, type PlannedJob, type Variables } from '@terminator-kit/job-model';

/**
 * Which job runs next, and what a repair request does to that. Everything here is a pure function of plain
 * data, so a position can be saved and resumed.
 */
export interface Plan {
  /** In execution order. */
  jobs: readonly PlannedJob[];
  hasTriage: boolean;
  maxCycles: number;
  /** The jobs that ask a person, which no agent may skip. */
  gates?: readonly string[];
}

/** `blocked` was skipped because of a failure or a stop; `jumped` was passed over and keeps its old result. */
export type JobStatus = 'success' | 'failure' | 'cancelled' | 'skipped' | 'blocked' | 'jumped';

export interface FixRequest {
  restartFrom?: string;
  stop?: boolean;
  body: string;
}

export interface Repair {
  id: string;
  raisedBy: string;
  restartFrom: string;
  issue: string;
  /** The raisers that have yet to pass, in execution order. The repair closes with the last. */
  judges: string[];
  triaged: boolean;
}

/** A job that has stopped at an `approve` step. */
export interface Wait {
  step: string;
  index: number;
  /** Where a rejection sends the work. */
  restartFrom: string;
  question: { message: string; file?: string; content?: string };
  /** What the steps so far have left for the later ones. */
  progress: { results: Record<string, unknown>; env: Variables; paths: string[] };
  isApproved?: boolean;
}

export interface Position {
  /** A job with no result has yet to run. */
  results: Record<string, JobStatus>;
  /** What replayed jobs gave the last time that they ran. */
  earlier: Record<string, JobStatus>;
  running: string[];
  /** Requests that wait for the jobs running beside their raisers. */
  raised: { job: string; restartFrom: string; body: string }[];
  /** By job. Such a job has no result. */
  waits?: Record<string, Wait>;
  repair?: Repair;
  repairCount: number;
  /** Repairs opened since the launch or the last recovery. */
  cycles: number;
  /** Set when repair handling has ended the run. */
  halt?: { job: string; message: string; terminalStop: boolean };
}

export type JobReport =
  | { status: Exclude<JobStatus, 'jumped'>; proceedTo?: string }
  | { status: 'fix'; requests: FixRequest[] }
  | { status: 'waiting'; wait: Wait };

export type Action = { type: 'job'; id: string } | { type: 'triage' | 'wait' | 'done' };

export interface Transition {
  position: Position;
  /** Why the job counts as failed although it did not report a failure. */
  failure?: string;
  /** Why its request to skip ahead was dropped. */
  dropped?: string;
  jumped?: string[];
}

export const START: Position = {
  results: {},
  earlier: {},
  running: [],
  raised: [],
  repairCount: 0,
  cycles: 0,
};

const indexOf = (plan: Plan, id: string | undefined): number => plan.jobs.findIndex((job) => job.id === id);

export function nextAction(plan: Plan, position: Position, slots = 1): Action {
  const { results, running, raised, repair, halt } = position;
  const idle: Action = { type: running.length > 0 ? 'wait' : 'done' };
  // A replay goes job by job.
  if (halt || raised.length > 0 || running.length >= (repair ? 1 : slots)) return idle;
  const approved = plan.jobs.find(({ id }) => own(position.waits, id)?.isApproved);
  if (approved) return { type: 'job', id: approved.id };
  if (openWait(position)) return idle;
  if (repair && !repair.triaged) return { type: 'triage' };
  const job = plan.jobs.find(
    ({ id, needs }) =>
      !own(results, id) && !running.includes(id) && needs.every((need) => own(results, need)),
  );
  return job ? { type: 'job', id: job.id } : idle;
}

/** An approval is used up by the job's start, so that a job which runs again asks again. */
export function startJob(position: Position, id: string): Position {
  return { ...position, running: [...position.running, id], waits: waitsBut(position, [id]) };
}

function waitsBut({ waits = {} }: Position, jobs: readonly string[]): Position['waits'] {
  const kept = Object.entries(waits).filter(([job]) => !jobs.includes(job));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** The first job that a person has yet to answer, and its wait. */
export function openWait({ waits = {} }: Position): [string, Wait] | undefined {
  return Object.entries(waits).find(([, { isApproved }]) => !isApproved);
}

/** A person's answer renews the budget of repairs. */
export function approveWait(before: Position): Position {
  const position = { ...structuredClone(before), cycles: 0 };
  const [, wait] = openWait(position) ?? [];
  if (wait) wait.isApproved = true;
  return position;
}

/** Opens a repair that no cap refuses, and that goes to the agent as the person wrote it, without triage. */
export function rejectWait(plan: Plan, before: Position, body: string): Position {
  const position = structuredClone(before);
  const [job, wait] = openWait(position) ?? [];
  if (job === undefined || !wait) return position;
  position.raised.push({ job, restartFrom: wait.restartFrom, body });
  openRepair({ ...plan, hasTriage: false }, position);
  return { ...position, cycles: 0 };
}

/** Whether the job runs as part of the open repair's replay. */
export function isReplayed(plan: Plan, { repair }: Position, id: string): boolean {
  const index = indexOf(plan, id);
  return (
    !!repair && index >= indexOf(plan, repair.restartFrom) && index <= indexOf(plan, repair.judges.at(-1))
  );
}

export function restartTargets(plan: Plan, id: string): string[] {
  return plan.jobs.slice(0, indexOf(plan, id) + 1).map((job) => job.id);
}

export function finishJob(plan: Plan, before: Position, id: string, report: JobReport): Transition {
  const position = structuredClone(before);
  position.running = position.running.filter((other) => other !== id);
  const transition: Transition = { position };
  const replayed = isReplayed(plan, before, id);

  if (report.status === 'fix') transition.failure = raise(plan, position, id, report.requests, replayed);
  else if (report.status === 'waiting') position.waits = { ...position.waits, [id]: report.wait };
  else {
    position.results[id] = report.status;
    const { repair } = position;
    if (report.status === 'skipped' && repair?.judges.includes(id)) {
      transition.failure = `It asked for repair ${repair.id} and was then skipped, so nothing checked the repair`;
    }
    if (report.status === 'skipped' && own(position.earlier, id) === 'failure') {
      transition.failure ??= 'It failed before the repair and was then skipped, so it has not passed';
    }
    if (report.status === 'success' && repair) {
      repair.judges = repair.judges.filter((judge) => judge !== id);
      if (repair.judges.length === 0) delete position.repair;
    }
    if (report.status === 'success' && report.proceedTo !== undefined) {
      Object.assign(transition, proceed(plan, position, id, report.proceedTo, replayed));
    }
  }
  if (transition.failure !== undefined) position.results[id] = 'failure';
  if (position.running.length === 0) openRepair(plan, position);
  return transition;
}

/** Gives the reason when the request fails its raiser. */
function raise(
  plan: Plan,
  position: Position,
  job: string,
  requests: FixRequest[],
  replayed: boolean,
): string | undefined {
  const body = [...new Set(requests.map((request) => request.body))].join('\n\n');
  const stop = requests.find((request) => request.stop);
  if (stop && replayed && !plan.hasTriage) {
    position.halt = { job, message: stop.body, terminalStop: true };
    return stop.body;
  }
  const allowed = restartTargets(plan, job);
  const targets = requests.map(({ restartFrom }) => restartFrom ?? job);
  const wrong = targets.find((target) => !allowed.includes(target));
  if (wrong !== undefined) {
    const fault = indexOf(plan, wrong) < 0 ? 'is not a job of this run' : 'runs after it';
    return `It asked to restart from "${wrong}", which ${fault}. It may restart from: ${allowed.join(', ')}.\n\n${body}`;
  }
  if (position.cycles >= plan.maxCycles) {
    const cycles = `${plan.maxCycles} repair cycle${plan.maxCycles === 1 ? '' : 's'}`;
    return `Still failing after ${cycles} (FIX_LOOP_MAX_CYCLES).\n\n${body}`;
  }
  position.raised.push({ job, restartFrom: allowed.find((id) => targets.includes(id)) ?? job, body });
  return undefined;
}

function openRepair(plan: Plan, position: Position): void {
  const { raised, repair } = position;
  if (raised.length === 0) return;
  const inOrder = (ids: string[]): string[] => plan.jobs.map(({ id }) => id).filter((id) => ids.includes(id));
  const raisers = inOrder(raised.map(({ job }) => job));
  const [restartFrom = ''] = inOrder(raised.map((request) => request.restartFrom));
  position.repair = {
    id: String(++position.repairCount),
    raisedBy: raisers.at(-1) ?? restartFrom,
    restartFrom,
    issue: [...new Set(raised.map(({ body }) => body))].join('\n\n'),
    judges: inOrder([...raisers, ...(repair?.judges ?? [])]),
    triaged: !plan.hasTriage,
  };
  position.cycles++;
  position.raised = [];
  rewind(plan, position, restartFrom);
}

function rewind(plan: Plan, position: Position, target: string): void {
  forget(position, plan.jobs.slice(indexOf(plan, target)));
}

function forget(position: Position, jobs: readonly PlannedJob[]): void {
  position.waits = waitsBut(
    position,
    jobs.map(({ id }) => id),
  );
  for (const { id } of jobs) {
    const status = own(position.results, id);
    if (status && status !== 'jumped') position.earlier[id] = status;
    Reflect.deleteProperty(position.results, id);
  }
}

function proceed(
  plan: Plan,
  position: Position,
  id: string,
  target: string,
  replayed: boolean,
): Partial<Transition> {
  const judge = position.repair?.judges[0];
  if (!replayed || judge === undefined) return { dropped: 'no repair is open' };
  const [from, to] = [indexOf(plan, id), indexOf(plan, target)];
  if (to < 0) return { dropped: `"${target}" is not a job of this run` };
  if (to <= from) return { dropped: `"${target}" does not run after "${id}"` };
  if (to > indexOf(plan, judge))
    return { dropped: `"${target}" lies past "${judge}", which must check the repair` };
  const jumped = plan.jobs.slice(from + 1, to).map((job) => job.id);
  const unproven = jumped.find((job) => !['success', 'skipped'].includes(own(position.earlier, job) ?? ''));
  if (unproven !== undefined) return { dropped: `"${unproven}" has not passed yet` };
  const gate = jumped.find((job) => plan.gates?.includes(job));
  if (gate !== undefined) return { dropped: `"${gate}" asks for approval, which cannot be skipped` };
  for (const job of jumped) position.results[job] = 'jumped';
  return { jumped };
}

/** Triage may stop the run, or add to the issue and name another job to restart from. */
export function finishTriage(
  plan: Plan,
  before: Position,
  report: { failure?: string; requests: FixRequest[] },
): Position {
  const position = structuredClone(before);
  const { repair } = position;
  if (!repair) return position;
  const stop = report.requests.find((request) => request.stop);
  const message = stop?.body ?? report.failure;
  if (message !== undefined) return { ...position, halt: { job: 'repair', message, terminalStop: !!stop } };
  repair.triaged = true;
  repair.issue = [repair.issue, ...report.requests.map(({ body }) => body)].join('\n\n');
  const named = report.requests.map(({ restartFrom }) => restartFrom);
  const target = restartTargets(plan, repair.restartFrom).find((id) => named.includes(id));
  if (target !== undefined) rewind(plan, position, (repair.restartFrom = target));
  return position;
}

/** What a job counts as for the jobs that need it. */
export function standingOf(position: Position, id: string): JobStatus | undefined {
  const status = own(position.results, id);
  return status === 'jumped' ? own(position.earlier, id) : status;
}

export interface Resumption {
  position: Position;
  /** Jobs that were cut short with their inputs unchanged, so their finished parts still count. */
  partlyDone: string[];
}

/** Where a recovery starts: with fresh budgets, and without the results that a failure or a stop spoiled. */
export function resume(plan: Plan, saved: Position, fromJob?: string): Resumption {
  const position: Position = {
    ...structuredClone(saved),
    running: [],
    raised: [],
    cycles: 0,
    halt: undefined,
  };
  // The file may have been edited since.
  const { repair } = position;
  if (repair && [repair.restartFrom, ...repair.judges].some((id) => indexOf(plan, id) < 0))
    delete position.repair;
  position.waits = waitsBut(
    position,
    Object.keys(position.waits ?? {}).filter((id) => indexOf(plan, id) < 0),
  );

  const failed = plan.jobs.some(({ id }) => own(saved.results, id) === 'failure');
  if (position.repair && saved.halt) position.repair.triaged = !plan.hasTriage;
  const target = fromJob ?? (failed || saved.halt ? position.repair?.restartFrom : undefined);
  if (target !== undefined) rewind(plan, position, target);
  const kept = target === undefined ? plan.jobs : plan.jobs.slice(0, indexOf(plan, target));

  const redone = new Set<string>();
  const partlyDone: string[] = [];
  for (const job of kept) {
    const status = own(position.results, job.id);
    const stale = job.needs.some((need) => redone.has(need));
    if (!stale && own(position.waits, job.id)) continue;
    if (!stale && status && !['failure', 'cancelled', 'blocked'].includes(status)) continue;
    if (!stale && (status || saved.running.includes(job.id))) partlyDone.push(job.id);
    redone.add(job.id);
    forget(position, [job]);
  }
  // A person may have chosen to skip the job that failed.
  position.earlier = Object.fromEntries(
    Object.entries(position.earlier).filter(([, status]) => status !== 'failure'),
  );
  return { position, partlyDone };
}
