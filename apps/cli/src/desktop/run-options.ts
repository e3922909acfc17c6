import type { ToolArguments } from '@terminator-kit/core';
import type { InputType, RowChoices } from '@terminator-kit/workflow';
import type { ConnectOptions } from './connection.ts';

export interface RunOptions extends ConnectOptions, RowChoices {
  inputs?: Record<string, unknown>;
  inputType?: InputType;
  dryRun?: boolean;
  skipTypeCheck?: boolean;
  verbose?: boolean;
  json?: boolean;
  log: boolean;
  detailedResults: boolean;
  stopOnError: boolean;
  continueOnError?: boolean;
  startFromStep?: string;
  startFrom?: string;
  overrideInputs?: boolean;
  endAtStep?: string;
  endAt?: string;
  followFallback?: boolean;
  executeJumpsAtEnd?: boolean;
  timeout?: number;
  deadline?: number;
  fromJob?: boolean;
  once?: boolean;
  update?: boolean;
  schedule?: boolean;
  each?: string;
  report?: string;
  junit?: string;
}

/** Only what the flags state, so that the file's own settings stand otherwise. */
export function sequenceArguments(url: string, options: RunOptions): ToolArguments {
  const args = {
    url,
    inputs: options.inputs,
    continue: options.continueOnError || !options.stopOnError || undefined,
    verbosity: options.detailedResults ? options.verbose && 'verbose' : 'quiet',
    start_from_step: options.startFromStep ?? options.startFrom,
    override_inputs: options.overrideInputs,
    end_at_step: options.endAtStep ?? options.endAt,
    follow_fallback: options.followFallback,
    execute_jumps_at_end: options.executeJumpsAtEnd,
    timeout_ms: options.timeout,
    skip_type_check: options.skipTypeCheck,
  };
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== undefined));
}
