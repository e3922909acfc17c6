import { describeError, Progress, type Scope, type Tool, type ToolRegistry } from '@terminator-kit/core';
import { type Desktop, listApplications } from '@terminator-kit/desktop';
import { describeScreen, desktopTools, INSTRUCTIONS } from '@terminator-kit/desktop-tools';
import { commandTools, StoppableRegistry } from '@terminator-kit/scripting';
import { typecheckTool } from '@terminator-kit/ts-authoring';
import { executeSequenceTool, type SequenceOptions, workflowFileTools } from '@terminator-kit/workflow';
import { desktopLink } from '@terminator-kit/classic/link';
import { DesktopConnection, type DisplayOptions } from './desktop-connection.ts';
import { displayCaveat } from './display-caveat.ts';
import { programEnvironment } from './program-environment.ts';
import { recordWorkflowTool } from '@terminator-kit/recorder/tool';
import { recorded, saveSequenceTool } from '@terminator-kit/recording';

const PROBE_TIMEOUT_MS = 10_000;

export interface RuntimeOptions extends DisplayOptions, Pick<SequenceOptions, 'afterStep'> {
  /** Offers only the tools that change nothing. */
  readOnly?: boolean;
  /** False keeps sequences from saving their state. */
  saveState?: boolean;
  /** False spares a caller that will never use save_sequence the work of noting its actions. */
  record?: boolean;
}

export interface Probe {
  status: 'ready' | 'degraded' | 'not_ready';
  automation: {
    api_available: boolean;
    desktop_accessible: boolean;
    can_enumerate_elements: boolean;
    error_message: string | null;
    diagnostics: Record<string, unknown>;
  };
}

/** The desktop half, wired: every tool over one desktop, which is opened when a tool first needs it. */
export interface Runtime {
  registry: ToolRegistry;
  instructions: string;
  desktop(progress: Progress): Promise<Desktop>;
  probe(): Promise<Probe>;
  /** Says so once a private display that nobody asked for stands in for the user's desktop. */
  displayCaveat(client: Scope): string | undefined;
  /** Removes a private display, and the applications on it. */
  close(): Promise<void>;
}

export function createRuntime(options: RuntimeOptions = {}): Runtime {
  const { readOnly, record = true } = options;
  const connection = new DesktopConnection(options);
  const desktop = (progress: Progress): Promise<Desktop> => connection.open(progress);
  const scripts = {
    desktop: desktopLink(() => ({ registry, desktop })),
    ...programEnvironment(connection, options),
  };
  const actions = [...desktopTools({ desktop }), ...commandTools(scripts)];
  const tools: Tool[] = [
    ...(record && !readOnly ? actions.map((tool) => recorded(tool, { desktop })) : actions),
    ...workflowFileTools(),
    typecheckTool(),
  ];
  const registry: ToolRegistry = new StoppableRegistry(
    tools.filter(({ effect }) => !readOnly || effect === 'read'),
  );
  if (!readOnly) registry.add(saveSequenceTool(registry));
  if (!readOnly) registry.add(recordWorkflowTool(registry, { desktop }));
  registry.add(
    executeSequenceTool(registry, {
      ...scripts,
      readOnly,
      saveState: options.saveState,
      afterStep: options.afterStep,
      describeFailure: async (call) => connection.current && describeScreen(connection.current, call),
    }),
  );
  return {
    registry,
    instructions: INSTRUCTIONS,
    desktop,
    probe: () => probe(connection),
    displayCaveat: (client) => displayCaveat(connection, options, client),
    close: () => connection.close(),
  };
}

/** A frozen application makes the desktop degraded; one that cannot be opened or listed, not ready. */
async function probe(connection: DesktopConnection): Promise<Probe> {
  try {
    return await Progress.run(
      { timeoutMs: PROBE_TIMEOUT_MS, what: 'The readiness check' },
      async (progress) => {
        const desktop = await connection.open(progress);
        const entries = await listApplications(desktop, progress);
        const frozen = entries.filter(({ state }) => state === 'not_responding').length;
        const diagnostics = {
          applications: entries.length,
          not_responding: frozen,
          private_display: desktop.driver.private,
        };
        const automation = {
          api_available: true,
          desktop_accessible: true,
          can_enumerate_elements: true,
          error_message: null,
          diagnostics,
        };
        return { status: frozen > 0 ? 'degraded' : 'ready', automation };
      },
    );
  } catch (error) {
    const open = connection.current !== undefined;
    const automation = {
      api_available: open,
      desktop_accessible: open,
      can_enumerate_elements: false,
      error_message: describeError(error),
      diagnostics: {},
    };
    return { status: 'not_ready', automation };
  }
}
