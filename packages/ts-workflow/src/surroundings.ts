import type { WorkflowEvent } from '@terminator-kit/scripting/emitters';

import type { RunOptions } from './supervision.ts';
import type { AnyStep } from './types.ts';

interface Surroundings {
  /** For the next run of these steps. It is not passed as an argument, which a file that wraps `run` would drop. */
  supervised?: { steps: AnyStep[]; options: RunOptions };
  /** Takes the events, in place of the pipe or standard error. */
  onEvent?(event: WorkflowEvent): void;
  onStateSet?(): void;
  /** Is told of a step's time limit, and gives what says that the attempt is over. */
  onTimeLimit?(ms: number): () => void;
  /** The file is being imported, which must start no run. */
  isLoading?: boolean;
}

/** Filled in by the process in which `terminator mcp run` loads a workflow. Empty in a user's own program. */
export const surroundings: Surroundings = {};
