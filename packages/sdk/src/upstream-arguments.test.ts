import { prepareArguments } from '@terminator-kit/core';
import { createRuntime } from './runtime.ts';

// Every name that a tool's argument struct has had in terminator-mcp-agent/src/utils.rs, or in its README.

const S = 'process window_selector selector selector_chain alternative_selectors fallback_selectors';
const V = 'verify_element_exists verify_element_not_exists verify_timeout_ms';
const A = `timeout_ms retries ${V}`;
const T = `include_tree include_tree_after_action tree_max_depth tree_from_selector
  include_detailed_attributes tree_output_format ui_diff_before_after`;
const D = `${T} ui_diff_include_full_trees_in_response`;
const M = 'include_monitor_screenshots';
const MANAGED =
  'enable_window_management maximize_target minimize_always_on_top bring_to_front restore_focus';
const W = `${M} include_window_screenshot ${MANAGED}`;
const READ = `${S} ${A} ${T} ${W}`;
const ACT = `${S} ${A} ${D} ${W} highlight_before_action`;
const FOCUS = 'try_focus_before try_click_before';

const UPSTREAM = {
  get_window_tree: `${T} ${W} pid process title include_ocr include_omniparser include_gemini_vision
    include_browser_dom browser_dom_max_elements show_overlay overlay_display_mode`,
  get_focused_window_tree: `include_tree tree_max_depth tree_from_selector include_detailed_attributes
    tree_output_format ${M}`,
  get_applications: `include_tree tree_max_depth tree_from_selector include_detailed_attributes ${M}`,
  get_windows_for_application: 'app_name',
  click_element: `${ACT} click_position index vision_type x y click_type restore_cursor`,
  invoke_element: ACT,
  type_into_element: `${ACT} ${FOCUS} text_to_type clear_before_typing verify_action`,
  press_key: `${ACT} ${FOCUS} key`,
  press_key_global: `${V} ${D} ${W} process key`,
  set_value: `${ACT} value`,
  select_option: `${ACT} option_name`,
  set_selected: `${ACT} state`,
  set_toggled: `${ACT} state`,
  set_range_value: `${ACT} value`,
  scroll_element: `${ACT} direction amount`,
  mouse_drag: `${ACT} start_x start_y end_x end_y`,
  activate_element: READ,
  maximize_window: READ,
  minimize_window: READ,
  close_element: `${READ} alternativeSelectors fallbackSelectors timeoutMs includeTree treeMaxDepth
    treeFromSelector includeDetailedAttributes includeMonitorScreenshots`,
  is_toggled: READ,
  is_selected: READ,
  get_range_value: READ,
  list_options: READ,
  validate_element: `${READ} max_dimension`,
  wait_for_element: `${READ} condition depth`,
  highlight_element: `${READ} color duration_ms text text_position font_style font_size font_bold font_color
    include_element_info`,
  stop_highlighting: `${M} ${MANAGED} highlight_id`,
  capture_screenshot: `${READ} max_dimension entire_monitor`,
  capture_element_screenshot: `${READ} max_dimension pid`,
  open_application: `${V} ${T} ${W} app_name path`,
  navigate_browser: `${V} ${T} ${W} url browser process`,
  execute_browser_script: `${S} ${A} ${D} ${W} script script_file env outputs include_logs working_directory`,
  set_zoom: `${T} ${M} ${MANAGED} percentage`,
  zoom_in: `${M} level`,
  zoom_out: `${M} level`,
  set_clipboard: 'text',
  get_clipboard: 'timeout_ms',
  delay: `${M} ${MANAGED} delay_ms`,
  ask_user: 'question choices context',
  run_command: `${M} windows_command unix_command run script script_file env engine shell working_directory
    include_logs timeout_ms`,
  run_javascript: 'script script_file_path timeout_ms engine',
  read_file: 'path working_directory offset limit',
  write_file: 'path content working_directory',
  edit_file: 'path old_string new_string replace_all working_directory',
  copy_content: `source_path target_path source_mode source_start_line source_end_line source_start_pattern
    source_end_pattern target_mode target_pattern replace_all target_line working_directory`,
  glob_files: 'pattern working_directory',
  grep_files: 'pattern glob ignore_case context_lines max_results working_directory',
  export_workflow_sequence: `${M} file_path content find_pattern use_regex create_if_missing`,
  import_workflow_sequence: `${M} file_path folder_path return_raw`,
  execute_sequence: `${MANAGED} url steps items tools_json troubleshooting variables inputs selectors
    stop_on_error continue include_detailed_results verbosity output_parser output start_from_step end_at_step
    follow_fallback execute_jumps_at_end scripts_base_path workflow_id skip_preflight_check trace_id execution_id`,
};

const { registry } = createRuntime();

test.each(Object.entries(UPSTREAM))('%s takes all that Terminator took', async (name, names) => {
  // As a tool that acts and judges nothing itself, so that no name can pass as a mere warning.
  const tool = { ...registry.get(name), effect: 'input', checksOwnKeys: undefined, check: undefined };
  const valueOf = (argument) => (argument === 'font_style' ? { size: 12, bold: true, color: 0 } : '1');
  const given = [...names.split(/\s+/), 'made_up'].map((argument) => [argument, valueOf(argument)]);
  const { unknown } = await prepareArguments(tool, Object.fromEntries(given));
  expect(unknown.filter(({ refused }) => refused).map(({ path }) => path.join('.'))).toEqual(['made_up']);
});

test.each([
  ['close_element', { timeoutMs: 5, includeTree: true }, { timeout_ms: 5, include_tree_after_action: true }],
  ['highlight_element', { font_style: { size: 30, bold: true } }, { font_size: 30, font_bold: true }],
  ['run_command', { engine: 'js', script: 'return 1' }, { run: 'return 1' }],
  ['execute_sequence', { items: [{ tool_name: 'delay' }] }, { steps: [{ tool_name: 'delay' }] }],
  ['execute_sequence', { tools_json: '[{"tool_name":"delay"}]' }, { steps: [{ tool_name: 'delay' }] }],
])('%s gives the old form %j its effect', async (name, given, expected) => {
  expect(await prepareArguments(registry.get(name), given)).toMatchObject({
    args: expected,
    errors: [],
    unknown: [],
  });
});
