import { Text } from '@earendil-works/pi-tui';
import { describeError, Progress } from '@terminator-kit/core';
import { callTool, RunControl, RunService, Session } from '@terminator-kit/job-tools';
import { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { Asker } from '../asker.ts';
import type { Pi, PiContext } from '../pi-api.ts';
import { LAUNCH_FAILED, Reporter, RUN_FINISHED, STEP_REPORT } from '../reporter.ts';
import { gateOwnStep } from '../step-gate.ts';
import { piTools } from '../tools.ts';
import { CLOSE_KEY, FOCUS_KEY } from '../ui/keys.ts';
import { Views } from '../ui/views.ts';
import { addWorkflowCommand } from '../workflow-command.ts';

const TICK_MS = 250;
const SHUTDOWN_MS = 10_000;

/** What exists only between a session's start and its shutdown. */
interface Attached {
  context: PiContext;
  control: RunControl;
  reporter: Reporter;
  views: Views;
  timer: NodeJS.Timeout;
}

/** @public */
export default function workflowExtension(pi: Pi): void {
  if (parseInt(process.versions.node) < 22) {
    throw new Error(
      `The workflow extension needs Pi 1.10 on Node 22.19 or later, and this is Node ${process.versions.node}.`,
    );
  }
  let attached: Attached | undefined;
  const registry = new WorkflowRegistryService();
  const runService = new RunService({ registry });
  const session = new Session(registry, runService, {
    ownerSessionId: () => attached?.context.sessionManager.getSessionId(),
    cwd: () => attached?.context.cwd ?? process.cwd(),
    onLateFailure: (message) => attached?.reporter.launchFailed(message),
  });
  const tools = piTools(session, () => {
    if (!attached) throw new Error('The session has not started.');
    return attached.views;
  });

  const asker = new Asker();
  for (const tool of tools) {
    pi.registerTool({
      name: tool.name,
      label: tool.name.replace('_', ' '),
      description:
        tool.name === 'launch_workflow'
          ? `${tool.description} You are told when it ends, so do not poll.`
          : tool.description,
      parameters: tool.input,
      async execute(_id, args, signal) {
        try {
          const text = await callTool(tool, args, signal, asker.for(attached?.context, signal));
          return { content: [{ type: 'text', text }], details: {} };
        } catch (cause) {
          throw new Error(describeError(cause), { cause });
        }
      },
    });
  }
  // Pi would read a message as Markdown, in which "[name]: job" is an invisible link definition.
  for (const type of [STEP_REPORT, RUN_FINISHED, LAUNCH_FAILED]) {
    pi.registerMessageRenderer(
      type,
      ({ content }, _, theme) => new Text(type === STEP_REPORT ? theme.fg('muted', content) : content, 1, 0),
    );
  }
  pi.registerShortcut(FOCUS_KEY, {
    description: 'List workflow runs, or move the focus to the run panel',
    handler: () => attached?.views.onFocusKey(),
  });
  pi.registerShortcut(CLOSE_KEY, {
    description: 'Close the workflow run panel',
    handler: () => attached?.views.close(),
  });
  addWorkflowCommand(
    pi,
    session,
    tools.map(({ name }) => name),
  );
  gateOwnStep(pi);

  pi.on('session_start', async (_, context) => {
    const control = new RunControl(registry, { recordFilter: session.sees, history: true });
    const reporter = new Reporter(pi, context, control);
    const views = new Views(context, session, control);
    const timer = setInterval(() => {
      reporter.deliverIfIdle();
      views.updateRows();
    }, TICK_MS).unref();
    attached = { context, control, reporter, views, timer };
    await control.start();
  });

  pi.on('session_shutdown', async () => {
    if (!attached) return;
    const { control, reporter, views, timer } = attached;
    clearInterval(timer);
    views.dispose();
    const interrupted = runService.interrupt('SIGTERM', { source: 'the closing Pi session' });
    // Past the deadline a run is left to read as stale, which can be recovered too.
    await Progress.run({ timeoutMs: SHUTDOWN_MS }, (progress) => progress.race(interrupted)).catch(
      () => undefined,
    );
    await control.refresh();
    control.dispose();
    reporter.deliverQuietly();
    attached = undefined;
  });
}
