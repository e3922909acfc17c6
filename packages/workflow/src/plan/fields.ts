import type { Fields } from '@terminator-kit/core';

// The keys of a sequence file. The tool's arguments, the checks and the published JSON Schema all use these.

export const DEFAULT_MAX_STEP_VISITS = 10_000;
export const DEFAULT_CLEANUP_TIMEOUT_MS = 30_000;

/** Given to the sequence, they are defaults for each step whose tool has them. */
export const windowFields = {
  include_window_screenshot: { type: 'boolean' },
  include_monitor_screenshots: { type: 'boolean' },
  enable_window_management: { type: 'boolean' },
  bring_to_front: { type: 'boolean' },
  maximize_target: { type: 'boolean' },
  minimize_always_on_top: { type: 'boolean' },
  restore_focus: { type: 'boolean' },
} as const satisfies Fields;

/** None has a default here, because a default in the call would override the file's value. */
export const sequenceFields = {
  steps: {
    type: 'array',
    items: { type: 'object' },
    description:
      'Each is {tool_name, arguments, id?, if?, retries?, continue_on_error?, delay_ms?, fallback_id?, ' +
      'jumps?: [{if, to_id}]} or {group_name, steps}. Arguments can hold ${{ name }} and ${{ ID_result.key }}.',
  },
  url: { type: 'string', description: 'file:// or HTTP: a YAML, JSON or TypeScript workflow, not steps.' },
  troubleshooting: {
    type: 'array',
    items: { type: 'object' },
    description: 'Steps reached by fallback or jump.',
  },
  variables: { type: 'object', description: 'Declarations: {name: {type, default, required, secret}}.' },
  inputs: { type: 'object', description: 'Values for the variables.' },
  selectors: {
    type: 'object',
    additionalProperties: { type: 'string' },
    description: 'Selectors by name, used as ${{ selectors.name }}.',
  },
  stop_on_error: { type: 'boolean', description: 'Skip the steps after a failure. Default: true.' },
  continue: { type: 'boolean', description: 'The inverse of stop_on_error, which it overrides.' },
  include_detailed_results: { type: 'boolean', description: "Add each step's call log as server_logs." },
  verbosity: { type: 'string', enum: ['quiet', 'normal', 'verbose'] },
  output_parser: {
    description: 'JavaScript that gets `tree` and `sequenceResult`, and returns parsed_output.',
  },
  output: { description: 'Another name for output_parser.' },
  start_from_step: { type: 'string', description: 'A step id. The saved env is restored.' },
  override_inputs: { type: 'boolean', description: 'Resume the latest state even if it had other inputs.' },
  end_at_step: { type: 'string', description: 'The id of the last step to run.' },
  follow_fallback: { type: 'boolean', description: 'Default: false with end_at_step, else true.' },
  execute_jumps_at_end: { type: 'boolean', description: 'Check the jumps of end_at_step.' },
  max_step_visits: { type: 'integer', minimum: 1, description: `Default: ${DEFAULT_MAX_STEP_VISITS}.` },
  timeout_ms: { type: 'integer', minimum: 0, description: 'For the whole run. Default: none.' },
  cleanup_timeout_ms: {
    type: 'integer',
    minimum: 0,
    description: `For the always() steps after a timeout or a stop. Default: ${DEFAULT_CLEANUP_TIMEOUT_MS}.`,
  },
  check_names: { type: 'boolean', description: 'False lets a condition name a value that nothing supplies.' },
  skip_type_check: { type: 'boolean', description: 'Run a TypeScript workflow whose types do not check.' },
  scripts_base_path: { type: 'string', description: 'Where script files are sought first.' },
  workflow_id: { type: 'string', description: 'Names the saved state, in place of the file.' },
  name: { type: 'string' },
  description: { type: 'string' },
  skip_preflight_check: { type: 'boolean' },
  trace_id: { type: 'string' },
  execution_id: { type: 'string' },
  ...windowFields,
} as const satisfies Fields;

/** Keys that only the command line and editors read. */
export const fileFields = {
  $schema: { type: 'string' },
  cron: { type: 'string', description: 'Five fields, or six with seconds first.' },
  timezone: { type: 'string', description: 'An IANA zone for cron. Default: UTC.' },
  on: { description: 'Holds the schedule, as on.schedule.cron, or a list of them in on.schedule.' },
} as const satisfies Fields;

export const stepFields = {
  tool_name: { type: 'string' },
  arguments: { type: 'object' },
  group_name: { type: 'string' },
  steps: { type: 'array', items: {} },
  skippable: { type: 'boolean', description: 'A failure ends the group, and the run goes on.' },
  id: { type: 'string', description: 'A jump target. Puts ID_result and ID_status in env.' },
  if: { type: 'string', description: 'A condition. When it is false the step is skipped.' },
  retries: { type: 'integer', minimum: 0, description: 'Further attempts, 500 ms apart.' },
  continue_on_error: { type: 'boolean' },
  delay_ms: { type: 'number', minimum: 0, description: 'A pause after each attempt.' },
  delay: { type: 'string', description: 'The same with a unit, such as 1.5s.' },
  fallback_id: { type: 'string', description: 'Where to go when every attempt has failed.' },
  jumps: { type: 'array', items: {}, description: 'Checked after success. The first that holds is taken.' },
  expect_effect: { type: 'boolean', description: "Fail unless the action's effect is confirmed." },
  name: { type: 'string' },
  description: { type: 'string' },
  expected_ui_changes: {},
} as const satisfies Fields;

export const jumpFields = {
  if: { type: 'string' },
  to_id: { type: 'string' },
  reason: { type: 'string' },
} as const satisfies Fields;

export const variableFields = {
  type: { type: 'string', enum: ['string', 'number', 'boolean', 'enum', 'array', 'object'] },
  label: { type: 'string' },
  description: { type: 'string' },
  default: {},
  required: { type: 'boolean', description: 'Default: true.' },
  regex: { type: 'string' },
  options: { type: 'array', items: {} },
  item_schema: { type: 'object' },
  properties: { type: 'object' },
  value_schema: { type: 'object' },
  from_env: { type: 'string', description: 'An environment variable that gives the default.' },
  secret: { type: 'boolean', description: 'Mask the value in results and logs, and never save it.' },
} as const satisfies Fields;

export const parserFields = {
  javascript_code: { type: 'string' },
  run: { type: 'string' },
  javascript_file_path: { type: 'string' },
  ui_tree_source_step_id: { type: 'string' },
} as const satisfies Fields;
