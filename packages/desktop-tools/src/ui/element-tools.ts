import {
  hasCode,
  objectSchema,
  type ToolCall,
  type ToolDefinition,
  type ToolEffect,
} from '@terminator-kit/core';
import {
  conditionObjection,
  CONDITIONS,
  describe,
  type Desktop,
  type Found,
  listOptions,
  locate,
  locateAll,
  rangeOf,
  summarizeAll,
} from '@terminator-kit/desktop';
import { readingTarget } from '../screen/subject.ts';
import { defineTool, type DesktopAccess } from './context.ts';
import { AFTER_ACTION, LISTED_TARGET, readFields, rewriteShared } from './fields.ts';
import { elementFields, finishReply, type Reply } from './replies.ts';
import { toTarget } from './target.ts';

const validateElement = defineTool({
  name: 'validate_element',
  description: 'Check whether an element exists, and describe it. A miss is an answer, not an error.',
  effect: 'read',
  input: objectSchema(readFields),
  listedArguments: LISTED_TARGET,
  unusedArguments: [...AFTER_ACTION, 'max_dimension'],
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    const target = readingTarget(desktop, toTarget(args, call), args, call);
    let found: Found;
    try {
      found = await locate(desktop, target, { narrow: true, alone: true }, call.progress);
    } catch (error) {
      // An application that cannot be read has not said that the element is absent.
      if (!hasCode(error, 'ElementNotFound', 'WindowNotFound')) throw error;
      const reason = {
        error_type: 'ElementNotFound',
        message: error.message,
        selectors_tried: [...target.selectors, ...(target.fallbacks ?? [])],
        suggestions: error.data.suggestions,
      };
      // It may be among what OCR has missed, or what could not be read.
      return { data: { status: 'failed', exists: error.data.conclusive === false ? null : false, reason } };
    }
    const fields = await elementFields(desktop, target, found, call);
    return finishReply(
      desktop,
      found,
      { exists: true, ...fields, element: { ...fields.element, exists: true } },
      args,
      call,
    );
  },
});

const waitForElement = defineTool({
  name: 'wait_for_element',
  description: 'Wait until an element exists, or is visible, enabled or focused.',
  effect: 'read',
  recording: { provesPrevious: true },
  input: objectSchema({ ...readFields, condition: { type: 'string', enum: CONDITIONS, default: 'exists' } }),
  listedArguments: [...LISTED_TARGET, 'condition', 'include_tree_after_action'],
  unusedArguments: [...AFTER_ACTION, 'depth'],
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    const target = readingTarget(desktop, toTarget(args, call), args, call);
    const started = performance.now();
    const { condition, selector, timeout_ms } = args;
    const found = await locate(
      desktop,
      target,
      { narrow: true, alone: true, check: (element) => conditionObjection(element, condition) },
      call.progress,
    );
    const waited = {
      condition,
      condition_met: true,
      selector,
      timeout_ms,
      elapsed_ms: Math.round(performance.now() - started),
    };
    return finishReply(
      desktop,
      found,
      { ...waited, ...(await elementFields(desktop, target, found, call)) },
      args,
      call,
    );
  },
});

const findElements = defineTool({
  name: 'find_elements',
  description:
    'List the elements that match a selector, each with a selector that finds it alone. Far smaller than a tree.',
  effect: 'read',
  input: objectSchema(
    {
      ...readFields,
      timeout_ms: { ...readFields.timeout_ms, default: 1000 },
      limit: { type: 'integer', minimum: 1, default: 50 },
      offset: { type: 'integer', minimum: 0, default: 0 },
    },
    ['selector'],
  ),
  listedArguments: [...LISTED_TARGET, 'limit', 'offset'],
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    // Here an index says where to search.
    const target =
      args.index === undefined
        ? toTarget(args, call)
        : { ...toTarget({ ...args, selector: undefined }, call), selectors: [args.selector] };
    const { elements: all, warnings } = await locateAll(
      desktop,
      readingTarget(desktop, target, args, call),
      call.progress,
    );
    const end = args.offset + args.limit;
    const summaries = await summarizeAll(desktop, all.slice(args.offset, end), call.progress);
    const elements = summaries.map(
      ({ role, name, selector, text, bounds, enabled, is_visible, is_selected, is_toggled }) => ({
        role,
        name,
        selector,
        bounds,
        ...(text && text !== name && { text }),
        ...(!enabled && { enabled }),
        ...(!is_visible && { is_visible }),
        ...(is_selected && { is_selected }),
        ...(is_toggled && { is_toggled }),
      }),
    );
    return finishReply(
      desktop,
      all[0],
      { count: all.length, elements, ...(end < all.length && { next_offset: end }), warnings },
      args,
      call,
    );
  },
});

/** A removed tool that read one fact of an element. */
function factTool(
  name: string,
  description: string,
  read: (desktop: Desktop, found: Found, timeoutMs: number, call: ToolCall) => Promise<Reply> | Reply,
  effect: ToolEffect = 'read',
): ToolDefinition<DesktopAccess> {
  return defineTool({
    name,
    description,
    unlisted: true,
    effect,
    input: objectSchema(readFields),
    unusedArguments: AFTER_ACTION,
    rewrite: rewriteShared,
    async run(args, call) {
      const desktop = await call.desktop(call.progress);
      const target = toTarget(args, call);
      const found = await locate(desktop, target, { narrow: true }, call.progress);
      await describe(desktop, [found.node], ['value'], call.progress);
      const fact = await read(desktop, found, target.timeoutMs, call);
      return finishReply(
        desktop,
        found,
        { ...fact, ...(await elementFields(desktop, target, found, call)) },
        args,
        call,
      );
    },
  });
}

export const elementTools = [
  validateElement,
  waitForElement,
  findElements,
  factTool('is_toggled', 'Say whether a check box or toggle is on.', (_, { node }) => ({
    is_toggled: node.toggled === true,
  })),
  factTool('is_selected', 'Say whether an item is selected or checked.', (_, { node }) => ({
    is_selected: (node.toggled ?? node.selected) === true,
  })),
  factTool('get_range_value', 'Read a slider, spinner or progress bar.', (_, { node }) => ({
    value: rangeOf(node).current,
  })),
  factTool(
    'list_options',
    'List the options of a drop-down or list.',
    async (desktop, found, timeoutMs, { progress }) => {
      const options = await listOptions(desktop, found, timeoutMs, progress);
      return { options, count: options.length };
    },
    // Some drop-downs must be opened before they have options to list.
    'input',
  ),
];
