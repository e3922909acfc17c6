import {
  AutomationError,
  objectSchema,
  readSlice,
  type Tool,
  toolFamily,
  wholeCharacters,
} from '@terminator-kit/core';
import {
  callTool,
  describeRun,
  jobTools,
  reasonField,
  recoverFields,
  type Session,
  viewTools,
} from '@terminator-kit/job-tools';
import {
  readWorkflowProgress,
  type RunRecord,
  summarizeWorkflowProgress,
} from '@terminator-kit/run-registry';
import { join } from 'node:path';
import type { Views } from './ui/views.ts';

const EVIDENCE_BYTES = 64 * 1024;
const EVIDENCE_FILES = ['changelog.md', 'context.md', 'progress.ndjson'];
const TOOL_FOR_ACTION = {
  show: 'show_workflow',
  tail: 'tail_workflow',
  follow: 'follow_workflow',
  open: 'open_workflow',
  pause: 'control_workflow',
  resume: 'control_workflow',
  stop: 'control_workflow',
  recover: 'recover_workflow',
  discard: 'discard_workflow',
} as const;

const definePiTool = toolFamily<{ session: Session; tools: Tool[] }>();

const workflowRun = definePiTool({
  name: 'workflow_run',
  description:
    'Act on one run. status gives its jobs and steps. recovery-evidence reads the record, prompt and history of any failed run, even of another session, and changes nothing. The other actions do as the tools of those names.',
  effect: 'execute',
  input: objectSchema(
    {
      action: {
        type: 'string',
        enum: [
          'status',
          'recovery-evidence',
          'show',
          'tail',
          'follow',
          'open',
          'pause',
          'resume',
          'stop',
          'recover',
          'discard',
        ],
      },
      ...recoverFields,
      reason: reasonField,
    },
    ['action', 'runKey'],
  ),
  async run(args, { session, tools, progress, ask }) {
    if (args.action === 'recovery-evidence')
      return { data: evidenceOf(session, await session.findForRecovery(args)) };
    if (args.action === 'status') {
      const record = await session.find(args);
      const jobs = summarizeWorkflowProgress(readWorkflowProgress(session.registry.runDirectoryFor(record)));
      return { data: { ...describeRun(session, record), jobs } };
    }
    const name = TOOL_FOR_ACTION[args.action];
    const tool = tools.find((candidate) => candidate.name === name) as Tool;
    const takes = (field: string): boolean => field in tool.input.properties;
    // Dropping one of these would do more than was asked: a "dry" stop would end the run.
    const limit = (['dryRun', 'job'] as const).find((field) => args[field] && !takes(field));
    if (limit && tool.effect !== 'read')
      throw new AutomationError(
        'InvalidArgument',
        `workflow_run: "${limit}" goes only with recover, so ${args.action} was not done`,
      );
    const known = Object.entries(args).filter(([field]) => takes(field));
    return { data: await callTool(tool, Object.fromEntries(known), progress.signal, ask) };
  },
});

function evidenceOf(session: Session, record: RunRecord): string {
  const sections = EVIDENCE_FILES.map((name) => {
    const { bytes, start } = readSlice(join(session.registry.runDirectoryFor(record), name), EVIDENCE_BYTES);
    const whole = wholeCharacters(bytes);
    return `--- ${name}${start > 0 ? ' (last 64 KiB)' : ''} ---\n${bytes.toString('utf8', whole.start, whole.end)}`;
  });
  // The prompt is context.md, where the limit holds.
  return [`--- run.json ---\n${JSON.stringify({ ...record, prompt: undefined }, null, 2)}`, ...sections].join(
    '\n\n',
  );
}

export function piTools(session: Session, views: () => Views): Tool[] {
  const tools = [...jobTools(session), ...viewTools(session, views)];
  tools.push(workflowRun({ session, tools }));
  return tools;
}
