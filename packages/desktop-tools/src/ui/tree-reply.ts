import { AutomationError, type ToolCall, type ToolResult } from '@terminator-kit/core';
import {
  compactTree,
  controlsView,
  type Desktop,
  type Element,
  focusedIn,
  isBlank,
  jsonTree,
  locate,
  readTreeDetails,
  shownNodes,
  type TreeOptions,
  withoutTreeHint,
} from '@terminator-kit/desktop';
import type { SharedArguments } from './fields.ts';
import { rememberIndexes } from './indexes.ts';

const SUBTREE_DEPTH = 30;
/** What the rest of a reply takes of its budget. */
const OTHER_FIELDS_CHARS = 1500;

export interface TreeReply extends Pick<ToolResult, 'parserTree'> {
  fields: Record<string, unknown>;
}

/** The tree of `subject`'s window, or the part that the arguments choose. Its indexes replace the earlier ones. */
export async function treeReply(
  desktop: Desktop,
  subject: Element,
  args: SharedArguments,
  call: ToolCall,
  allBounds = false,
): Promise<TreeReply> {
  if (args.tree_output_format === 'clustered_yaml') {
    throw new AutomationError('UnsupportedOperation', 'The clustered_yaml format is not supported', {
      hint: 'Use compact_yaml or verbose_json.',
    });
  }
  const root = await chooseRoot(desktop, subject, args, call);
  const from = args.tree_from_selector?.trim();
  const json = args.tree_output_format === 'verbose_json';
  const wantsNodes = json || (call.sequence !== undefined && args.tree_output_format === undefined);
  if (args.controls_only && json)
    throw new AutomationError(
      'InvalidArgument',
      'controls_only gives text, so it cannot go with verbose_json',
    );
  const options: TreeOptions = {
    foldHidden: args.controls_only,
    maxDepth: args.tree_max_depth ?? (from ? SUBTREE_DEPTH : undefined),
    allBounds,
    detailed: args.include_detailed_attributes,
  };
  await readTreeDetails(desktop, root, wantsNodes ? 'json' : 'compact', options, call.progress);

  const asText = (shown: TreeOptions): ReturnType<typeof compactTree> =>
    args.controls_only ? controlsView(root.node) : compactTree(root.node, shown);
  const whole = asText(options);
  const fields: Record<string, unknown> = {
    tree_type: from ? 'subtree' : 'full_window',
    ...(from && { from_selector_used: from }),
    ui_tree: json ? jsonTree(root, options) : whole.text,
    ...emptyTreeHint(desktop, subject),
  };
  if (
    args.max_chars !== undefined &&
    JSON.stringify(fields.ui_tree).length > args.max_chars - OTHER_FIELDS_CHARS
  ) {
    const folded =
      shownNodes(root.node, options).length - shownNodes(root.node, { ...options, foldHidden: true }).length;
    if (folded > 0) {
      const showing = { ...options, foldHidden: true };
      fields.ui_tree = json ? jsonTree(root, showing) : asText(showing).text;
      fields.tree_folded = `${folded} nodes that are not showing were left out. Raise max_chars, or give tree_from_selector, to see them; controls_only gives less.`;
    }
  }
  // Folding drops only nodes that have no index, so the numbers are the same either way.
  const indexed = whole.indexed.map((node) => ({ ...root, node }));
  rememberIndexes(
    call.connection,
    'ui_tree',
    indexed.map((element) => ({ element })),
  );
  return { fields, parserTree: () => (wantsNodes ? jsonTree(root, options) : fields.ui_tree) };
}

export function emptyTreeHint(desktop: Desktop, { window, app }: Element): { hint?: string } {
  return isBlank(window.node)
    ? { hint: `This window shows no controls. ${withoutTreeHint(desktop, app.owner)}` }
    : {};
}

async function chooseRoot(
  desktop: Desktop,
  subject: Element,
  args: SharedArguments,
  call: ToolCall,
): Promise<Element> {
  const from = args.tree_from_selector?.trim();
  const { node, window } = subject;
  if (!from) return { ...subject, node: window.node };
  if (from === 'true') return { ...subject, node: node === window.node ? (focusedIn(node) ?? node) : node };
  return locate(
    desktop,
    { selectors: [from], pid: node.owner.pid, timeoutMs: args.timeout_ms ?? 3000 },
    {},
    call.progress,
  );
}
