import { parseWorkflowFile } from '@terminator-kit/job-runner';
import { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { embed, type EmbeddedTool } from './embedded-tool.ts';
import { RecoverService } from './recover-service.ts';
import { RunControl, type RunControlOptions } from './run-control.ts';
import { type RunLogger, RunService, type RunServiceOptions } from './run-service.ts';
import { Session, type SessionOptions } from './session.ts';
import { listWorkflows } from './tools/catalog.ts';
import { controlWorkflow } from './tools/control.ts';
import { jobTools } from './tools/index.ts';
import { recoverToEnd, runToEnd } from './tools/run-to-end.ts';
import { viewTools, type WorkflowView } from './tools/view.ts';

export interface EmbeddedWorkflowFeatureOptions {
  registry?: WorkflowRegistryService;
  runService?: RunService;
  stepExecutor?: RunServiceOptions['stepExecutor'];
  /** Draws what `follow_workflow` and `open_workflow` ask for. */
  view?: WorkflowView;
}

export interface EmbeddedWorkflowFeature {
  parser: { parseWorkflowFile: typeof parseWorkflowFile };
  registry: WorkflowRegistryService;
  runService: RunService;
  recoverService: RecoverService;
  runTool: EmbeddedTool;
  listWorkflowsTool: EmbeddedTool;
  createRunService(options?: { logger?: RunLogger }): RunService;
  createRecoverTool(options?: Pick<SessionOptions, 'ownerSessionId'>): EmbeddedTool;
  createControlTool(): EmbeddedTool;
  createRunControl(options?: RunControlOptions): RunControl;
  /** The tools of `mcp-serve`, with their runs in this process, and the two that use the view. */
  createTools(options?: SessionOptions & { view?: WorkflowView }): EmbeddedTool[];
}

/** The job runner for a host that has its own transport, terminal and signals. */
export function createEmbeddedWorkflowFeature(
  options: EmbeddedWorkflowFeatureOptions = {},
): EmbeddedWorkflowFeature {
  const { registry = new WorkflowRegistryService(), stepExecutor } = options;
  const createRunService = ({ logger }: { logger?: RunLogger } = {}): RunService =>
    new RunService({ registry, stepExecutor, logger });
  const runService = options.runService ?? createRunService();
  const recoverService = new RecoverService(registry, runService);
  const session = new Session(registry, runService);
  return {
    parser: { parseWorkflowFile },
    registry,
    runService,
    recoverService,
    runTool: embed(runToEnd({ service: runService })),
    listWorkflowsTool: embed(listWorkflows({ session })),
    createRunService,
    createRecoverTool: ({ ownerSessionId } = {}) =>
      embed(recoverToEnd({ service: recoverService, ownerSessionId })),
    createControlTool: () => embed(controlWorkflow({ session })),
    createRunControl: (controlOptions) => new RunControl(registry, controlOptions),
    createTools({ view = options.view, ...sessionOptions } = {}) {
      const own = new Session(registry, runService, sessionOptions);
      return [...jobTools(own), ...viewTools(own, () => view)].map(embed);
    },
  };
}
