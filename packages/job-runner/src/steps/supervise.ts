import { describeError, hasCode, Progress, tailOf } from '@terminator-kit/core';
import { resolvePositive, type Variables } from '@terminator-kit/job-model';
import { readStepFiles } from '../github/step-files.ts';
import { WorkflowCommands } from '../github/workflow-commands.ts';
import { SUMMARY_FILE } from '../run/own-summary.ts';
import { StepOutput } from './step-output.ts';
import type { ActiveStep, Failure, StepBody, StepList, StepPlace } from './step-types.ts';

const FIX_REASON_LINES = 200;
const SUMMARY_LINES = 15;
const UNSECURE_COMMANDS = 'ACTIONS_ALLOW_UNSECURE_COMMANDS';

/** The members of a group and the steps of an action are paused and judged with the step that holds them. */
export function standsAlone(list: StepList, { group, cancel }: StepPlace): boolean {
  return !list.action && group === undefined && cancel === undefined;
}

type PreparedStep = Omit<ActiveStep, 'progress' | 'output'>;

/** Runs a step's body under its timeout, and collects its output, its files and its requests for a repair. */
export async function supervise(
  prepared: PreparedStep,
  signal: AbortSignal,
  body: StepBody,
): Promise<Failure | undefined> {
  const { list, step, label, place, directory, scope, exports, requests } = prepared;
  const { session, frame } = list.attempt;
  const minutes = resolvePositive(step['timeout-minutes'], scope, 'timeout-minutes');
  const { output, commands } = openOutput(prepared);
  const { restartTargets } = frame.setting;
  session.stepFolders.create(directory);
  const takeFix = standsAlone(list, place) ? session.fixes.watch(restartTargets) : undefined;
  const logWrites = session.writes.watch(frame.job.id, session.launch.masker.maskText(label));

  let failure: Failure | undefined;
  try {
    const limit = { signal, timeoutMs: minutes && minutes * 60_000 };
    failure = await Progress.run(limit, async (progress) => {
      const result = await body({ ...prepared, progress, output });
      progress.throwIfEnded();
      return result;
    });
  } catch (error) {
    const timedOut = hasCode(error, 'Timeout') && minutes !== undefined;
    failure = {
      message: timedOut
        ? `timed out after ${minutes} minute${minutes === 1 ? '' : 's'}`
        : describeError(error),
    };
  }
  try {
    const written = takeFix?.();
    if (written && !signal.aborted) requests.push(written);
  } catch (error) {
    // It may have been meant to stop the run, so neither a retry nor continue-on-error gets past it.
    failure = { message: describeError(error), final: true, isRequest: true };
  }
  try {
    session.launch.storedSecrets.maskFiles(session.run, [SUMMARY_FILE]);
    await logWrites();
    const summary = readStepFiles(directory, exports);
    if (summary.trim()) session.reporter.summarize(frame.label, summary.trimEnd());
    if (list.held) list.held.push(() => applyExports(prepared));
    else applyExports(prepared);
  } catch (error) {
    failure ??= { message: describeError(error) };
  }
  session.stepFolders.release(directory);
  if (commands.fault) failure ??= { message: commands.fault };

  const restartFrom = step['restart-from'];
  if (failure && !failure.final && restartFrom !== undefined && !signal.aborted) {
    const lines = failure.evidence ?? failure.tail ?? output.tail(FIX_REASON_LINES);
    const heading = `The step "${label}" of job "${frame.label}" failed: ${failure.message}`;
    requests.push({ restartFrom, body: lines ? `${heading}\n\n${lines}` : heading });
  }
  list.attempt.requests.push(...requests);
  // What triage writes is a note for the replay, unless it is a stop.
  const stops = requests.some(({ stop }) => stop);
  if (requests.length > 0 && !failure?.final && (stops || frame.job.at[0] !== 'repair')) {
    return { message: stops ? 'asked to stop the run' : 'asked for a repair', isRequest: true };
  }
  // A job that is sent back as a whole, or the one that called it, tells the repair as much.
  if (failure && (frame.job['restart-from'] ?? frame.call.depth))
    failure.evidence ??= failure.tail ?? output.tail(FIX_REASON_LINES);
  return failure && { tail: tailOf(output.tail(SUMMARY_LINES), 4000) || undefined, ...failure };
}

function openOutput({ list, label, place, scope, exports }: PreparedStep): {
  output: StepOutput;
  commands: WorkflowCommands;
} {
  const { session, frame } = list.attempt;
  const { masker, settings, hostEnv } = session.launch;
  const permission = (scope.contexts.env as Variables)[UNSECURE_COMMANDS] ?? hostEnv[UNSECURE_COMMANDS];
  const commands = new WorkflowCommands({
    exports,
    masker,
    debug: frame.runner.debug !== undefined,
    allowsUnsecure: permission?.toLowerCase() === 'true',
    annotate: (annotation) => session.reporter.annotate({ ...annotation, job: frame.label }),
  });
  const source =
    [settings.parallel > 1 && frame.label, (place.group ?? place.cancel) && label]
      .filter(Boolean)
      .join(' › ') || undefined;
  const output = new StepOutput({
    masker,
    interpret: (line) => commands.interpret(line),
    show: (text) => session.reporter.emit({ type: 'output', text, source }),
  });
  return { output, commands };
}

function applyExports({ list, exports }: PreparedStep): void {
  const { session, frame } = list.attempt;
  const { NODE_OPTIONS, ...env } = exports.env;
  if (NODE_OPTIONS !== undefined) {
    const message = 'NODE_OPTIONS cannot be set through GITHUB_ENV';
    session.reporter.annotate({ level: 'error', job: frame.label, message });
  }
  Object.assign(frame.env, env);
  frame.paths = [...new Set([...exports.paths.toReversed(), ...frame.paths])];
}
