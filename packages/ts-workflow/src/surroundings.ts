import type { WorkflowEvent } from '@terminator-kit/scripting/emitters';

interface Surroundings {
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
