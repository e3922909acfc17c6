import { AutomationError, objectSchema, toolFamily, type ToolResult } from '@terminator-kit/core';
import type { RunReport } from '../interruptible.ts';
import type { RecoverService } from '../recover-service.ts';
import type { RunRequest, RunService } from '../run-service.ts';
import { launchFields, recoverFields, rewriteLaunch } from './launch.ts';

const [SKIPPED, WAITING] = [2, 3];

export const runToEnd = toolFamily<{ service: RunService }>()({
  name: 'run_workflow',
  description:
    'Run a workflow, and answer with its output when it has ended or has moved to a terminal of its own.',
  effect: 'execute',
  input: objectSchema(
    {
      ...launchFields,
      cliAgent: { type: 'string', description: 'Another name for runner.' },
      skipLaunch: { type: 'boolean', description: 'Run here, whatever launch-command says.' },
    },
    ['workflowPath'],
  ),
  rewrite: rewriteLaunch,
  run: async (args, { service }) => replyWith(await service.run(args as RunRequest)),
});

export const recoverToEnd = toolFamily<{
  service: RecoverService;
  ownerSessionId?: () => string | undefined;
}>()({
  name: 'recover_workflow',
  description:
    'Resume a failed run, and answer with its output when it has ended or has moved to a terminal of its own.',
  effect: 'execute',
  input: objectSchema(recoverFields, ['runKey']),
  run: async (args, { service, ownerSessionId }) =>
    replyWith(await service.recover({ ...args, ownerSessionId: ownerSessionId?.() })),
});

function replyWith({ exitCode, output }: RunReport): ToolResult {
  if ([0, SKIPPED, WAITING].includes(exitCode)) return { data: output };
  throw new AutomationError('ScriptFailed', output);
}
