export interface StepRecord {
  index: number;
  step_id?: string;
  /** Only where the step has a name besides its id, tool and group. */
  step_name?: string;
  tool_name?: string;
  group_name?: string;
  status: 'success' | 'partial_success' | 'error' | 'skipped';
  executed: boolean;
  /** Why the step was not run. */
  reason?: string;
  duration_ms?: number;
  attempts?: number;
  logs?: unknown;
  server_logs?: readonly string[];
  result?: { type: 'tool_result'; content_count: number; content: unknown[] };
  results?: StepRecord[];
  error?: string;
  error_type?: string;
  error_data?: Record<string, unknown>;
  jumped_to?: string;
}

/** The first thing that made a run fail. */
export interface Failure {
  file?: string;
  line?: number;
  column?: number;
  step?: string;
  step_id?: string;
  tool_name?: string;
  /** As it was tried, with its variables filled in. */
  selector?: string;
  error: string;
  error_type?: string;
  /** What was on screen instead. */
  ui_tree?: string;
  screenshot_path?: string;
  /** The end of what the applications that the run opened wrote there. */
  app_stderr?: string;
}

export interface RunRecord {
  action: 'execute_sequence';
  status: 'success' | 'failed' | 'cancelled';
  total_tools: number;
  executed_tools: number;
  total_results: number;
  total_duration_ms: number;
  used_fallback: boolean;
  had_errors: boolean;
  /** Present when troubleshooting did not go back: the main steps that were passed over. */
  steps_not_run?: number;
  failure?: Failure;
  debug_info_on_failure?: Record<string, unknown>;
  parsed_output?: unknown;
  parser_error?: string;
  parser_skipped?: string;
  parser_logs?: string[];
  /** From here to `screenshots`, a TypeScript workflow's, under the names that Terminator's clients read. */
  message?: string;
  data?: unknown;
  metadata?: Record<string, unknown>;
  last_step_id?: string;
  last_step_index?: number;
  screenshots?: { path?: string; annotation?: string; element?: string }[];
  warnings?: string[];
  results: StepRecord[];
  env: Record<string, unknown>;
  trace_id?: string;
  execution_id?: string;
}
