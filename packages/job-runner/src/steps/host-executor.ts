import type { ProgressEvent } from '@terminator-kit/run-registry';
import type { RunConfig } from '@terminator-kit/job-model';

export interface StepRequest {
  cwd: string;
  env: Record<string, string>;
  stepName: string;
  runConfig: RunConfig;
}

export interface CustomStepRequest extends StepRequest {
  customRun: { prompt: string; systemPrompt?: string };
}

export interface CommandStepRequest extends StepRequest {
  command: string;
  interactive: boolean;
  /** Set when the command came from `commands`. */
  template?: {
    name: string;
    inProcess: boolean;
    choice?: string;
    prompt: string;
    systemPrompt: string;
    /** The variables that the template reads. */
    reads: string[];
  };
}

export interface StepExecution {
  ref?: ProgressEvent['ref'];
  completion: Promise<{ exitCode: number } | { error: unknown }>;
  stop(): unknown;
}

type Offered = StepExecution | undefined;

/** Lets a host run steps itself. Giving undefined leaves the step to the engine. */
export interface StepExecutor {
  custom?(request: CustomStepRequest): Offered | Promise<Offered>;
  command?(request: CommandStepRequest): Offered | Promise<Offered>;
}
