import { LABEL_POSITIONS, type Rect } from '@terminator-kit/accessibility';
import {
  AutomationError,
  type Fields,
  type InferFields,
  isRecord,
  objectSchema,
  type Scope,
} from '@terminator-kit/core';
import {
  annotationsOf,
  betweenActions,
  type Desktop,
  type Element,
  HIDDEN,
  INSPECT_MODES,
  type InspectItem,
  type InspectMode,
  locate,
  type Objection,
  visibleArea,
} from '@terminator-kit/desktop';
import { defineTool } from '../ui/context.ts';
import { AFTER_ACTION, rewriteShared, targetFields, windowFields } from '../ui/fields.ts';
import { type Indexed, listedIndexes } from '../ui/indexes.ts';
import { elementFields, finishReply, type Reply } from '../ui/replies.ts';
import { toTarget } from '../ui/target.ts';
import { present } from './subject.ts';

const bgr = { type: 'integer', minimum: 0, maximum: 0xffffff } as const;

const highlightElement = defineTool({
  name: 'highlight_element',
  description: 'Draw a border around an element for the user to see.',
  effect: 'read',
  input: objectSchema({
    ...targetFields,
    ...windowFields,
    timeout_ms: { ...targetFields.timeout_ms, default: 1000 },
    color: { ...bgr, default: 0x0000ff, description: 'As 0xBBGGRR.' },
    duration_ms: { type: 'integer', minimum: 0, default: 1000 },
    text: { type: 'string', description: 'A label.' },
    text_position: { type: 'string', enum: LABEL_POSITIONS, default: 'Top' },
    font_size: { type: 'integer', minimum: 1, maximum: 200, default: 14 },
    font_bold: { type: 'boolean', default: false },
    font_color: { ...bgr, default: 0, description: 'As 0xBBGGRR.' },
    include_element_info: {
      type: 'boolean',
      default: false,
      description: 'Describe the element in the reply.',
    },
  }),
  listedArguments: ['selector', 'process', 'duration_ms', 'text'],
  unusedArguments: AFTER_ACTION,
  rewrite({ font_style, ...args }) {
    const font = Object.entries(isRecord(font_style) ? font_style : {}).filter(([, value]) => value != null);
    return rewriteShared({
      ...Object.fromEntries(font.map(([key, value]) => [`font_${key}`, value])),
      ...args,
    });
  },
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    const target = toTarget(args, call);
    let area: Rect | undefined;
    const check = async (element: Element): Promise<Objection | undefined> => {
      const { native } = element.window;
      // The window stays in front, or the border would be left around something else.
      if (native)
        await betweenActions(desktop, call.progress, () =>
          present(desktop, native.handle, { ...args, restore_focus: false }, call),
        );
      area = await visibleArea(desktop, element, call.progress);
      return area ? undefined : { ...HIDDEN, prepared: native?.minimized };
    };
    const found = await locate(desktop, target, { check }, call.progress);
    const { color, duration_ms, text } = args;
    const font = { fontSize: args.font_size, fontBold: args.font_bold, fontColor: args.font_color };
    const { id } = annotationsOf(desktop).highlight(area as Rect, {
      color,
      durationMs: duration_ms,
      text,
      textPosition: args.text_position,
      ...font,
    });
    const { element, ...selectors } = await elementFields(desktop, target, found, call);
    const data = {
      highlight_id: id,
      color,
      duration_ms,
      bounds: area,
      ...selectors,
      ...(args.include_element_info && { element }),
    };
    return finishReply(desktop, found, data, args, call);
  },
});

const stopHighlighting = defineTool({
  name: 'stop_highlighting',
  description: 'Remove the borders that highlight_element drew.',
  effect: 'read',
  input: objectSchema({ highlight_id: { type: 'string', description: 'Only this one.' } }),
  unusedArguments: Object.keys(windowFields),
  async run({ highlight_id }, call) {
    const annotations = annotationsOf(await call.desktop(call.progress));
    return { data: { highlights_stopped: annotations.stopHighlighting(highlight_id || undefined) } };
  },
});

const hideInspectOverlay = defineTool({
  name: 'hide_inspect_overlay',
  description: "Remove the index labels of get_window_tree's show_overlay.",
  effect: 'read',
  input: objectSchema({}),
  async run(_args, call) {
    const hidden = annotationsOf(await call.desktop(call.progress)).hideInspect();
    return { data: { message: hidden ? 'The overlay was removed' : 'No overlay was showing' } };
  },
});

export const overlayTools = [highlightElement, stopHighlighting, hideInspectOverlay];

export const inspectFields = {
  show_overlay: {
    type: 'string',
    enum: ['ui_tree', 'dom', 'ocr', 'omniparser', 'gemini', 'vision'],
    description: "Draw that listing's indexes on screen for the user.",
  },
  overlay_display_mode: {
    type: 'string',
    enum: INSPECT_MODES,
    default: 'index',
    description: 'What each label says.',
  },
} as const satisfies Fields;

/** Draws the indexes that a source has just been given. */
export function showIndexes(
  desktop: Desktop,
  source: InferFields<typeof inspectFields>['show_overlay'],
  mode: InspectMode,
  connection: Scope,
): Reply {
  if (source !== 'ui_tree' && source !== 'ocr' && source !== 'dom') {
    throw new AutomationError(
      'UnsupportedOperation',
      `UnsupportedOperation: the ${source} source is not supported`,
    );
  }
  const itemOf = (entry: Indexed, position: number): InspectItem[] => {
    const { role, name, bounds } =
      'element' in entry
        ? entry.element.node
        : { role: source, name: entry.region.label, bounds: entry.region.listedAt };
    return bounds ? [{ index: position + 1, role, name, bounds }] : [];
  };
  const items = listedIndexes(connection, source).flatMap(itemOf);
  annotationsOf(desktop).showInspect(items, mode);
  if (items.length === 0)
    throw new AutomationError('ElementNotFound', `The ${source} listing has nothing to draw`);
  return { overlay_shown: source };
}
