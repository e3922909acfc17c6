import { centerOf } from '@terminator-kit/accessibility';
import {
  AutomationError,
  type InferFields,
  objectSchema,
  type ToolCall,
  withTraits,
} from '@terminator-kit/core';
import {
  click,
  clickAt,
  type ClickOptions,
  hover,
  label,
  namesRange,
  pointWithin,
  selectRange,
} from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import {
  actionFields,
  LISTED_ACTION,
  modifiersField,
  positionField,
  rewriteShared,
  toPosition,
} from './fields.ts';
import { type IndexSource, lookUpIndex, staleIndex } from './indexes.ts';
import { type ActionContext, type ActionReport, runAction } from './run-action.ts';

const clickFields = {
  ...actionFields,
  vision_type: withTraits(
    { transient: true },
    {
      type: 'string',
      enum: ['ui_tree', 'uitree', 'ocr', 'dom', 'omniparser', 'gemini', 'vision'],
      default: 'ui_tree',
      description: 'The listing that the index is from: ui_tree, ocr or dom.',
    },
  ),
  x: { type: 'number', description: 'Screen pixels, with y.' },
  y: { type: 'number' },
  click_type: { type: 'string', enum: ['left', 'double', 'right', 'middle', 'hover'], default: 'left' },
  modifiers: modifiersField,
  click_position: { ...positionField, description: 'Where in the element to click.' },
  restore_cursor: { type: 'boolean', default: true, description: 'Put the pointer back afterwards.' },
} as const;

type ClickArguments = InferFields<typeof clickFields>;

export const clickElement = defineTool({
  name: 'click_element',
  aliases: ['click_index'],
  description:
    'Click with the pointer. Give a selector, an index, or x and y. Scrolls the element into view, and waits until it can be clicked.',
  effect: 'input',
  recording: { as: 'click_element', aimsAt: 'element' },
  input: objectSchema(clickFields),
  listedArguments: [...LISTED_ACTION, 'vision_type', 'x', 'y', 'click_type', 'modifiers'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, { restoresFocus: false }, async (context) => {
      const mode = clickMode(args);
      const options: ClickOptions = {
        ...context.options,
        type: args.click_type === 'hover' ? undefined : args.click_type,
        modifiers: args.modifiers,
        restoreCursor: args.restore_cursor,
        position: toPosition(args.click_position),
      };
      if (args.click_type === 'hover') {
        if (mode === 'coordinates' || indexSource(args.vision_type) !== 'ui_tree' || args.modifiers?.length)
          throw new AutomationError(
            'InvalidArgument',
            'A hover takes a selector or an index of the tree, and no modifiers',
          );
        const resting = { ...options, awaitTooltip: true };
        return {
          outcome: await hover(context.desktop, context.target, resting, call.progress),
          fields: { action: 'hover' },
        };
      }
      const { outcome, fields } = await CLICKS[mode]({ ...context, options }, args, call);
      return { outcome, fields: { action: 'click', mode, click_type: args.click_type, ...fields } };
    }),
});

/** The removed tools that clicked by index into one source. */
export const clickByOldIndex = [
  ['click_ocr_index', 'ocr'],
  ['click_cv_index', 'omniparser'],
].map(([name = '', source]): typeof clickElement => (context) => {
  const tool = clickElement(context);
  return {
    ...tool,
    name,
    aliases: [],
    unlisted: true,
    description: `Click an index of the ${source} listing.`,
    rewrite: (args) => rewriteShared({ vision_type: source, ...args }),
  };
});

function clickMode({ selector, index, x, y, window_selector: window }: ClickArguments): keyof typeof CLICKS {
  const modes = [
    selector?.trim() && 'selector',
    index !== undefined && 'index',
    (x !== undefined || y !== undefined) && 'coordinates',
  ] as const;
  const given = modes.filter((mode) => mode !== undefined && mode !== false && mode !== '');
  if (given.length === 0 && (selector !== undefined || window)) return 'selector';
  if (given[0] && given.length === 1 && (x === undefined) === (y === undefined)) return given[0];
  throw new AutomationError(
    'InvalidArgument',
    'click_element takes exactly one of: selector, index, or both x and y',
  );
}

type Clicker = (
  context: ActionContext & { options: ClickOptions },
  args: ClickArguments,
  call: ToolCall,
) => Promise<ActionReport>;

const CLICKS: Record<'selector' | 'index' | 'coordinates', Clicker> = {
  async selector({ desktop, target, options }, _args, { progress }) {
    if (namesRange(target) && options.type === 'left' && !options.modifiers?.length) {
      const outcome = await selectRange(desktop, target, options, progress);
      return { outcome, fields: { selected_range: outcome.range } };
    }
    const outcome = await click(desktop, target, options, progress);
    return {
      outcome,
      fields: {
        click_result: {
          method: outcome.method,
          coordinates: outcome.point,
          details: `Clicked ${label(outcome.element.node)}`,
        },
      },
    };
  },

  async coordinates({ desktop, options }, { x = 0, y = 0 }, { progress }) {
    const point = { x: Math.round(x), y: Math.round(y) };
    return { outcome: await clickAt(desktop, point, options, progress), fields: { clicked_at: point } };
  },

  async index({ desktop, target, options }, { index = 0, vision_type }, { progress, connection }) {
    const entry = lookUpIndex(connection, indexSource(vision_type), index);
    if ('region' in entry) {
      const bounds = await entry.region.locate(progress);
      if (!bounds) throw staleIndex(`#${index} (${entry.region.label}) is no longer where it was listed`);
      const point = options.position ? pointWithin(bounds, options.position) : centerOf(bounds);
      return {
        outcome: await clickAt(desktop, point, options, progress),
        fields: { clicked_at: point, label: entry.region.label, bounds },
      };
    }
    const outcome = await click(desktop, target, options, progress);
    const { node, selector } = outcome.element;
    return {
      outcome,
      fields: {
        clicked_at: outcome.point,
        label: node.name,
        bounds: node.bounds,
        selector,
        selectors_tried: [selector],
      },
    };
  },
};

function indexSource(type: ClickArguments['vision_type']): IndexSource {
  if (type === 'ocr' || type === 'dom') return type;
  if (type === 'ui_tree' || type === 'uitree') return 'ui_tree';
  throw new AutomationError('UnsupportedOperation', `The ${type} source is not supported`, {
    hint: 'Use ui_tree, ocr or dom.',
  });
}
