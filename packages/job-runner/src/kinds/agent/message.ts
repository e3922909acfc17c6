import { OUTCOME_LINE } from '@terminator-kit/agents';
import { AutomationError } from '@terminator-kit/core';
import { expand, toList } from '@terminator-kit/job-model';
import type { Conversation } from '../../run/saved-run.ts';
import type { ActiveStep } from '../../steps/step-types.ts';
import type { AgentStep } from './agent-step.ts';

const CUT_OFF =
  'The last attempt at this step was interrupted. What it had done by then is still in the working directory, perhaps half finished. Look at that first, and go on from there.';

export interface Briefing {
  /** The commands that the agent is held to, if it is. */
  commands?: string[];
  /** What the step's last attempt left. */
  earlier?: Conversation;
  isResumed: boolean;
}

/** All goes in the one message, since an agent that goes on with a conversation keeps its first system prompt. */
export function composeMessage(
  active: ActiveStep<AgentStep>,
  { commands, earlier, isResumed }: Briefing,
): string {
  const { step, scope, list } = active;
  const { frame, session } = list.attempt;
  const { setting, job, call } = frame;
  const task = step.prompt === undefined ? frame.variables.WORKFLOW_CONTEXT : expand(step.prompt, scope);
  if (!task?.trim()) {
    throw new AutomationError('InvalidArgument', 'The agent has no task', {
      hint: 'Give the step a "prompt", or the run one with --prompt.',
    });
  }
  const { allowProtected: allowed = [] } = session.launch.settings;
  const instructions = [
    'You are one step of an automated workflow. Nobody can answer a question.',
    `The run directory, for notes that are no part of the project, is ${setting.directory}`,
    commands && `A shell command is refused unless it starts with one of: ${commands.join(', ')}`,
    step.artifacts?.length
      ? `Before you finish, write these in the run directory: ${step.artifacts.join(', ')}`
      : '',
    toList(job.protect).length > 0
      ? `Of the files that were there before you began, do not change or remove these: ${toList(job.protect).join(', ')}`
      : '',
    allowed.length > 0 && job.protect ? `The user has made an exception for: ${allowed.join(', ')}` : '',
    expand(call.workflow.file['system-prompt'], scope),
    expand(step.systemPrompt ?? job['system-prompt'], scope),
  ];
  const happened = [
    earlier && earlier.ending === undefined ? CUT_OFF : '',
    earlier?.ending && `The last attempt at this step failed: ${earlier.ending}`,
    ...(session.saved.news ?? []).slice(isResumed ? earlier?.heard : 0),
    setting.repairNotes,
  ];
  const sections = isResumed
    ? [
        section('What has happened meanwhile', happened) ||
          section('What has happened meanwhile', ['This step is being run again. Files may have changed.']),
        section('The task, as it now stands', [task]),
        section('Instructions', instructions),
      ]
    : [
        section('Instructions', instructions),
        section('Task', [task]),
        section('What has happened so far', happened),
      ];
  return [...sections, howToFinish(setting.restartTargets)].filter(Boolean).join('\n');
}

export function composeReminder(lacks: string[], restartTargets: string[]): string {
  return `${section('This step is not finished', lacks)}\n${howToFinish(restartTargets)}`;
}

function howToFinish(restartTargets: string[]): string {
  const lines = [
    `- "${OUTCOME_LINE} complete" if you have done what was asked`,
    restartTargets.length > 0 &&
      `- "${OUTCOME_LINE} fix JOB" to have work redone, where JOB is one of: ${restartTargets.join(', ')}. That job is given your message, so say what is wrong`,
    `- "${OUTCOME_LINE} fail" if it cannot be done. Say why`,
  ];
  return section('How to finish', [
    'Start your last message with a one-line summary, and end it with a line that holds only one of these:',
    lines.filter(Boolean).join('\n'),
  ]);
}

function section(title: string, paragraphs: (string | undefined)[]): string {
  const body = paragraphs.map((text) => text?.trim()).filter(Boolean);
  return body.length > 0 ? `# ${title}\n\n${body.join('\n\n')}\n` : '';
}
