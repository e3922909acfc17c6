import { ADAPTERS, detectProject, readOutcome } from '@terminator-kit/agents';
import { messageOf, shorten } from '@terminator-kit/core';
import { stagingFolders } from '@terminator-kit/workspace';
import { writeSync } from 'node:fs';
import { gateStepDecision, readStepDecision, recordDecision } from '../../decisions/decision-file.ts';
import { expectDecision } from '../../decisions/step-decision.ts';
import { firstLine } from '../../report/plain-lines.ts';
import type { Conversation } from '../../run/saved-run.ts';
import { decisionFile, processEnvironment } from '../../steps/step-environment.ts';
import type { ActiveStep, Failure } from '../../steps/step-types.ts';
import { workingDirectory } from '../../steps/working-directory.ts';
import { type AgentRun, type Exchange, exchange } from './agent-process.ts';
import { type AgentStep, chooseAgent } from './agent-step.ts';
import { AgentWitness } from './agent-witness.ts';
import { budgetFault, unpriced } from './budget.ts';
import { composeMessage, composeReminder } from './message.ts';

/** What any agent may run. Some have no other way to move or remove a file, or to put a protected one back. */
const EVERYDAY_COMMANDS = [
  ...['status', 'diff', 'log', 'show', 'add', 'rm', 'mv', 'restore'].map((verb) => `git ${verb}`),
  'workflow-mcp step',
];
const MAX_ENDING_LENGTH = 2000;

export async function runAgentStep(active: ActiveStep<AgentStep>): Promise<Failure | undefined> {
  const { step, scope, list, place } = active;
  const { session, frame } = list.attempt;
  const { name, model, allow, args } = chooseAgent(step, scope, session.launch);
  const witness = new AgentWitness(active, name);
  const spent = budgetFault(session, name);
  if (spent) return { message: spent, final: true };

  const { limitsCommands, reportsCost } = ADAPTERS[name];
  const cwd = workingDirectory(active, scope);
  const env = processEnvironment(active, {});
  const root = frame.setting.checkout.path;
  const projects = [...new Set([cwd, root])].map((folder) => detectProject(folder, env));
  const commands = [...new Set([...allow, ...projects.flatMap((one) => one.commands), ...EVERYDAY_COMMANDS])];
  const request = {
    ...{ model, args, env, commands, scratch: active.directory },
    folders: [frame.setting.directory, ...(cwd === root ? [] : [root])],
    toolFolders: [...new Set(projects.flatMap(({ caches }) => caches)), ...(await stagingFolders(cwd))],
  };

  const conversations = (session.saved.conversations ??= {});
  const key = session.launch.masker.maskText(`${frame.label} › ${step.id ?? `${place.index} ${step.label}`}`);
  const earlier = conversations[key];
  const brief = (isResumed: boolean): string =>
    composeMessage(active, { commands: limitsCommands ? commands : undefined, earlier, isResumed });
  const isResumed = earlier?.agent === name && earlier.id !== undefined;
  const message = brief(isResumed);
  const conversation: Conversation = isResumed
    ? { ...earlier, ending: undefined }
    : { agent: name, heard: 0 };
  conversations[key] = conversation;
  session.save();

  const decision = await expectDecision(active);
  decision.open(false);
  const run = { active, name, cwd, request, conversation, witness };
  try {
    let last = await exchange(run, message);
    if (isResumed && isForgotten(last)) {
      active.output.print(`${name} could not go on with its earlier conversation, so it begins a new one.\n`);
      Object.assign(conversation, { id: undefined, usage: undefined });
      last = await exchange(run, brief(false));
      // If that fails to start too, the fault was not in the conversation.
      if (isForgotten(last)) Object.assign(conversation, { id: earlier.id, usage: earlier.usage });
    }
    const fault = await conclude(run, last);
    const stopped = budgetFault(session, name, witness.usage);
    if (stopped) return { message: stopped, final: true };
    // Of the others, the launch has said so.
    const uncounted = reportsCost && unpriced(session.launch, name, witness.usage);
    if (uncounted)
      session.reporter.annotate({ level: 'warning', job: frame.label, message: uncounted.message });
    const failure = decision.judge(fault);
    conversation.ending = shorten(session.launch.masker.maskText(failure?.message ?? ''), MAX_ENDING_LENGTH);
    return failure;
  } finally {
    witness.close(limitsCommands);
    session.run.keep(() => session.launch.storedSecrets.maskFiles(session.run, step.artifacts ?? []));
    session.run.keep(() => session.save());
  }
}

/** Each agent words this differently, but none gets as far as naming a conversation. */
function isForgotten({ stream, exitCode }: Exchange): boolean {
  return Boolean(exitCode) && stream.conversation === undefined && !stream.hasReplied;
}

/** Records the agent's verdict. One that left something out is reminded once. */
async function conclude(
  run: AgentRun,
  { stream, exitCode }: Exchange,
  mayRemind = true,
): Promise<Failure | undefined> {
  const { active, name, request } = run;
  const { session, frame } = active.list.attempt;
  const error = stream.result?.error;
  if (error !== undefined) return { message: `${name} stopped with an error: ${error}` };
  if (exitCode !== 0) return { message: `${name} exited with code ${exitCode}` };
  // Somebody's own script under the agent's name has only its exit code to go by.
  if (stream.conversation === undefined || budgetFault(session, name, run.witness.usage)) return undefined;

  const doubt = recordOutcome(active, request.env, stream.lastWords);
  const owed = await gateStepDecision(request.env);
  const lacks = [doubt, owed.action === 'block' && owed.message].filter((text) => typeof text === 'string');
  if (lacks.length === 0 || !mayRemind)
    return doubt === undefined
      ? undefined
      : { message: `${name} ended without saying whether it had done the task` };
  active.output.print(`Reminding ${name}: ${lacks.join(' ')}\n`);
  return conclude(run, await exchange(run, composeReminder(lacks, frame.setting.restartTargets)), false);
}

/** Gives what is wrong with it, as the agent is told. */
function recordOutcome(active: ActiveStep, env: NodeJS.ProcessEnv, message: string): string | undefined {
  const { step, list, exports, directory } = active;
  const recorded = readStepDecision(decisionFile(directory))?.decision;
  const outcome = readOutcome(message);
  const words = outcome?.words ?? message;
  // After a reminder it may give the verdict alone.
  const result = (exports.outputs.result = [exports.outputs.result, words].filter(Boolean).join('\n\n'));
  if (list.attempt.stdout !== undefined) writeSync(list.attempt.stdout, `${words}\n`);
  if (
    recorded &&
    (recorded.decision !== 'complete' || (outcome?.decision !== 'fail' && outcome?.decision !== 'fix'))
  )
    return undefined;
  if (!outcome) return 'Your last message did not end with one clear outcome.';
  const { decision, restartFrom = step['restart-from'] } = outcome;
  if (decision === 'fix' && restartFrom === undefined) return 'Name the job whose work is to be redone.';
  try {
    const summary = firstLine(result) || undefined;
    recordDecision(
      env,
      decision === 'complete'
        ? { decision, summary }
        : { decision, reason: result || undefined, ...(decision === 'fix' && { restartFrom }) },
    );
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
