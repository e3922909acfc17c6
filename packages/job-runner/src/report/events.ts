import type { AgentEvent } from '@terminator-kit/agents';
import type { ProgressEvent } from '@terminator-kit/run-registry';

export interface Transition extends Pick<
  ProgressEvent,
  'type' | 'job' | 'title' | 'step' | 'index' | 'total' | 'reason' | 'ref' | 'partOf' | 'resumes'
> {
  status: 'running' | 'completed' | 'failed' | 'skipped' | 'waiting';
  durationMs?: number;
}

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  job: string;
  message: string;
  title?: string;
  file?: string;
  line?: string;
}

export type RunEvent =
  | { type: 'start'; workflow: string; runKey: string; jobs: string[] }
  | Transition
  /** `source` is set when other steps may be printing too. */
  | { type: 'output'; text: string; source?: string }
  /** What an `agent` step's agent did, which its output says too. `status` sums up the step so far. */
  | {
      type: 'agent';
      job: string;
      step: string;
      index: number;
      agent: string;
      event: AgentEvent;
      status: string;
    }
  /** An interactive step takes the terminal, or gives it back. */
  | { type: 'terminal'; held: boolean }
  | { type: 'notice'; level: 'info' | 'warning'; message: string };

/** Whether a label is that of the job, of one of its matrix legs, or of a job that it calls. */
export function isPartOf(label: string, job: string): boolean {
  return label === job || label.startsWith(`${job} (`) || label.startsWith(`${job} / `);
}
