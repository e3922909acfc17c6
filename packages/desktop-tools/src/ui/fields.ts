import { modifierNamed } from '@terminator-kit/accessibility';
import type { Point } from '@terminator-kit/accessibility';
import {
  allWithTraits,
  type Fields,
  type InferFields,
  isRecord,
  type ToolArguments,
  withTraits,
} from '@terminator-kit/core';
import { joinSelectors } from '@terminator-kit/selector';

export const selectorList = { type: 'array', items: { type: 'string' } } as const;

export const targetFields = {
  selector: withTraits(
    { kind: 'selector', formerNames: ['selector_chain'], variables: 'names', logged: true },
    { type: 'string', description: 'E.g. `role:Button && name:Save`; else the window.' },
  ),
  index: withTraits(
    { transient: true, logged: true },
    { type: 'integer', minimum: 1, description: 'Or a #N of the last tree.' },
  ),
  process: withTraits({ logged: true }, { type: 'string', description: 'Only this program.' }),
  window_selector: withTraits(
    { kind: 'selector', logged: true },
    { type: 'string', description: 'Search only inside this window.' },
  ),
  alternative_selectors: withTraits(
    { kind: 'selector' },
    {
      ...selectorList,
      description: 'Tried together with the selector, which wins a tie.',
    },
  ),
  fallback_selectors: withTraits(
    { kind: 'selector' },
    { ...selectorList, description: 'Tried in turn once the others have timed out.' },
  ),
  pid: withTraits(
    { transient: true, logged: true },
    { type: 'integer', description: 'Search only this process.' },
  ),
  timeout_ms: withTraits(
    { logged: true },
    {
      type: 'integer',
      minimum: 0,
      default: 3000,
      description: 'To find it.',
    },
  ),
  retries: {
    type: 'integer',
    minimum: 0,
    default: 0,
    description: 'Further rounds of the search. Input is never repeated.',
  },
} as const satisfies Fields;

export const verifyFields = allWithTraits(
  { transient: true },
  {
    verify_element_exists: withTraits(
      { kind: 'selector' },
      { type: 'string', description: 'A selector that must then show.' },
    ),
    verify_element_not_exists: withTraits(
      { kind: 'selector' },
      { type: 'string', description: 'Fail if this selector still shows afterwards.' },
    ),
    verify_timeout_ms: {
      type: 'integer',
      minimum: 0,
      default: 2000,
      description: 'How long verification may wait.',
    },
  },
);

const highlightFields = allWithTraits(
  { transient: true },
  {
    highlight_before_action: { type: 'boolean', default: false, description: 'Outline the element first.' },
    highlight_style: {
      type: 'object',
      description: 'The outline: duration_ms, color, text, text_position and font_style.',
    },
  },
);

export const treeFields = allWithTraits(
  { transient: true },
  {
    include_tree_after_action: withTraits(
      { formerNames: ['include_tree'] },
      { type: 'boolean', description: "Add the window's tree to the reply." },
    ),
    tree_max_depth: { type: 'integer', minimum: 0, description: 'Levels to show below the root.' },
    tree_from_selector: withTraits(
      { kind: 'selector' },
      {
        type: 'string',
        description: 'Start the tree here. `true` means the target, or else the focused element.',
      },
    ),
    controls_only: {
      type: 'boolean',
      description: 'Only the controls that show, with no bounds. Far smaller.',
    },
    include_detailed_attributes: {
      type: 'boolean',
      default: true,
      description: 'Give `properties` in verbose_json.',
    },
    tree_output_format: {
      type: 'string',
      enum: ['compact_yaml', 'verbose_json', 'clustered_yaml'],
      description: 'compact_yaml unless given.',
    },
    max_chars: {
      type: 'integer',
      description: 'A longer tree folds what is hidden. Over MCP, a reply that is still longer is paged.',
    },
  },
);

export const diffFields = {
  ...treeFields,
  ui_diff_before_after: withTraits(
    { transient: true },
    {
      type: 'boolean',
      default: false,
      description: 'Wait for the window to settle, and list every change.',
    },
  ),
  ui_diff_include_full_trees_in_response: withTraits(
    { transient: true },
    { type: 'boolean', description: 'Ignored. include_tree_after_action adds the tree.' },
  ),
} as const satisfies Fields;

export const windowFields = {
  include_window_screenshot: withTraits(
    { transient: true },
    {
      type: 'boolean',
      default: false,
      description: 'Save a picture of the window afterwards.',
    },
  ),
  include_monitor_screenshots: withTraits(
    { transient: true },
    {
      type: 'boolean',
      default: false,
      description: 'Save a picture of each monitor afterwards.',
    },
  ),
  enable_window_management: {
    type: 'boolean',
    default: true,
    description: 'False leaves every window as it is.',
  },
  bring_to_front: {
    type: 'boolean',
    default: true,
    description: 'Raise the window before sending it input.',
  },
  maximize_target: {
    type: 'boolean',
    default: false,
    description: 'Maximize the window until the call or sequence ends.',
  },
  minimize_always_on_top: {
    type: 'boolean',
    default: false,
    description: 'Minimize always-on-top windows until then.',
  },
  restore_focus: {
    type: 'boolean',
    description: 'Give the focus back to the application that had it. On unless clicking or invoking.',
  },
} as const satisfies Fields;

export const focusFields = {
  try_focus_before: {
    type: 'boolean',
    default: true,
    description: 'Ask the element to take the focus first.',
  },
  try_click_before: { type: 'boolean', default: true, description: 'Click it if it will not.' },
} as const satisfies Fields;

export const modifiersField = {
  type: 'array',
  items: { type: 'string', enum: ['Ctrl', 'Shift', 'Alt', 'Win'] },
} as const;

const percent = { type: 'number', minimum: 0, maximum: 100, default: 50 } as const;

export const positionField = {
  type: 'object',
  properties: { x_percentage: percent, y_percentage: percent },
} as const;

export function toPosition(given?: { x_percentage: number; y_percentage: number }): Point | undefined {
  return given && { x: given.x_percentage, y: given.y_percentage };
}

/** All that an action on an element takes. */
export const actionFields = {
  ...targetFields,
  may_exit: {
    type: 'boolean',
    default: false,
    description: 'The action is meant to end the application, so that is no failure.',
  },
  expected_dialogs: withTraits(
    { kind: 'selector', transient: true },
    {
      ...selectorList,
      description: 'Fail if the application shows a dialog that none of these matches, before or afterwards.',
    },
  ),
  ...verifyFields,
  verify_unless_fallback: withTraits(
    { transient: true },
    {
      type: 'boolean',
      description:
        'Where only a fallback found the element, as in another language, any confirmed effect will do.',
    },
  ),
  ...highlightFields,
  ...diffFields,
  ...windowFields,
} as const;

/** All that a read of an element takes. */
export const readFields = { ...targetFields, ...treeFields, ...windowFields } as const;

/** A tool may take only some of these groups. */
export type SharedArguments = Partial<InferFields<typeof actionFields>>;

/** Terminator gave these to every tool that takes a selector, even to those that did nothing with them. */
export const AFTER_ACTION = Object.keys({ ...verifyFields, ...diffFields });

export const LISTED_TARGET = ['selector', 'process', 'timeout_ms'];
export const LISTED_ACTION = [...LISTED_TARGET, 'index', 'verify_element_exists'];

/** Rewrites the older forms of the shared arguments. */
export function rewriteShared(given: ToolArguments): ToolArguments {
  const { include_tree: tree, selector_chain: chain, ...args } = given;
  if (isRecord(tree)) {
    const { max_depth, from_selector, detailed_attributes } = tree;
    const options = {
      tree_max_depth: max_depth,
      tree_from_selector: from_selector,
      include_detailed_attributes: detailed_attributes,
    };
    for (const [name, value] of Object.entries(options)) if (value != null) args[name] ??= value;
  }
  if (tree !== undefined) args.include_tree_after_action ??= isRecord(tree) || tree;
  if (chain !== undefined)
    args.selector ??= Array.isArray(chain) ? joinSelectors(...chain.map(String)) : chain;
  if (isRecord(args.highlight_before_action)) {
    const { enabled = true, ...style } = args.highlight_before_action;
    Object.assign(args, { highlight_before_action: enabled, highlight_style: style });
  }
  if (Array.isArray(args.modifiers))
    args.modifiers = args.modifiers.map((name: unknown) => modifierNamed(String(name)) ?? name);
  for (const name of ['alternative_selectors', 'fallback_selectors']) {
    const list = args[name];
    if (typeof list === 'string' && !list.trimStart().startsWith('[')) args[name] = splitSelectors(list);
  }
  return args;
}

/** Cuts at the commas that stand outside quotes and parentheses, and not within `pos:40,90`. */
function splitSelectors(list: string): string[] {
  const parts = list.match(/(?:"(?:\\.|[^"\\])*"|\([^()]*\)|pos:\s*-?\d+\s*,|[^,])+/gi) ?? [];
  return parts.map((part) => part.trim()).filter((part) => part !== '');
}
