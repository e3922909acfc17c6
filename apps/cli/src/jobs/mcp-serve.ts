import { packageVersion, ToolRegistry } from '@terminator-kit/core';
import { jobTools, RunService, Session } from '@terminator-kit/job-tools';
import { serve, type ToolService } from '@terminator-kit/mcp-server';
import type { ServeFlags } from '@terminator-kit/mcp-server/flags';
import { WorkflowRegistryService } from '@terminator-kit/run-registry';

const INSTRUCTIONS =
  'Runs YAML workflows on this machine. Find one with list_workflows and start it with launch_workflow, which answers at once; the run goes on even if this server exits. Check on it with workflow_runs, show_workflow and tail_workflow. Resume a failed run with recover_workflow instead of launching it again.';

export async function serveWorkflowTools(flags: ServeFlags): Promise<void> {
  const registry = new WorkflowRegistryService();
  const runs = new RunService({ registry, detach: true, fromClient: flags.transport === 'stdio' });
  const session = new Session(registry, runs, { onLateFailure: console.error });
  const service: ToolService = {
    name: 'workflow-mcp',
    version: packageVersion(),
    instructions: INSTRUCTIONS,
    registry: new ToolRegistry(jobTools(session)),
    description: 'Runs job workflows on this machine.',
    log: (_level, message) => console.error(message),
  };
  await serve(service, flags);
}
