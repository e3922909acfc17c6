import type { Tool, ToolCall, ToolImage, ToolRegistry } from '@terminator-kit/core';
import type { ScriptContext } from '@terminator-kit/scripting';
import type { Plan, Step } from '../plan/plan.ts';
import type { Failure } from './records.ts';
import type { RunData } from './run-data.ts';

export interface SequenceOptions extends ScriptContext {
  /** Allows only tools that change nothing, and no output parser. */
  readOnly?: boolean;
  /** Hears which tools the steps name, before the first one runs. */
  onPlan?(tools: Tool[], call: ToolCall): void;
  /** The next step waits for this, which must not fail. `place` is the same in every run of the file. */
  afterStep?(step: { name: string; place: string; failed: boolean }, call: ToolCall): Promise<void>;
  /** False saves no state, so that the run leaves no file and cannot be resumed. */
  saveState?: boolean;
  /** What is on screen. Gives undefined when the run has not used the desktop. */
  describeFailure?(
    call: ToolCall,
  ): Promise<Pick<Failure, 'ui_tree' | 'screenshot_path' | 'app_stderr'> | undefined>;
}

/** What the steps of one run share. */
export interface RunContext {
  plan: Plan;
  registry: ToolRegistry;
  options: SequenceOptions;
  data: RunData;
  /** What steps are called with. */
  call: ToolCall;
  /** Trees for the output parser, by step id; the latest is under `undefined`. */
  trees: Map<string | undefined, () => unknown>;
  images: ToolImage[];
  tally: {
    executed: number;
    hadErrors: boolean;
    usedFallback: boolean;
    jumpsInGroups: number;
    exhausted: boolean;
    /** When clean-up must be over, once a timeout or a stop has begun it. */
    cleanUpUntil?: number;
  };
  /** The shell steps whose exit status the sequence goes on to read. */
  statusIsRead(step: Step): boolean;
  warn(message: string): void;
  /** Writes the saved state, if a step has changed it. `unnoted` is a change that `data` does not know of. */
  save(stepId: string | undefined, unnoted?: object): void;
}
