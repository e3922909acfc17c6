import type { Point } from '@terminator-kit/accessibility';
import { AutomationError, objectSchema, withTraits } from '@terminator-kit/core';
import {
  chooseMenuItem,
  drag,
  dragBetween,
  invoke,
  label,
  locateForPointer,
  scroll,
  type Target,
} from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import {
  actionFields,
  LISTED_ACTION,
  modifiersField,
  positionField,
  rewriteShared,
  selectorList,
  toPosition,
} from './fields.ts';
import { runAction } from './run-action.ts';

export const invokeElement = defineTool({
  name: 'invoke_element',
  description:
    "Trigger an element's default action without the pointer. Works on an item of a closed menu, and in a background window.",
  effect: 'input',
  input: objectSchema({
    ...actionFields,
    menu_path: withTraits(
      { kind: 'text', variables: 'items' },
      { type: 'string', description: "Instead, click through the window's menus: `File > Save As`." },
    ),
  }),
  listedArguments: [...LISTED_ACTION, 'menu_path'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, { restoresFocus: false }, async ({ desktop, target, options }) => {
      const outcome = args.menu_path
        ? await chooseMenuItem(desktop, target, args.menu_path, options, call.progress)
        : await invoke(desktop, target, options, call.progress);
      return {
        outcome,
        fields: {
          action: 'invoke',
          action_result: {
            action: 'invoke',
            details: `Invoked ${label(outcome.element.node)}`,
            data: { method: outcome.method },
          },
        },
      };
    }),
});

export const scrollElement = defineTool({
  name: 'scroll_element',
  description: 'Scroll an element, or the container that scrolls it.',
  effect: 'input',
  recording: { dependsOnSize: true },
  input: objectSchema({
    ...actionFields,
    direction: { type: 'string', enum: ['up', 'down', 'left', 'right'], default: 'down' },
    amount: {
      type: 'number',
      minimum: 0,
      maximum: 1000,
      default: 3,
      description: 'Pages; 0.5 or less is one line.',
    },
  }),
  listedArguments: [...LISTED_ACTION, 'direction', 'amount'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => ({
      outcome: await scroll(desktop, target, args.direction, args.amount, options, call.progress),
      fields: { direction: args.direction, amount: args.amount },
    })),
});

const coordinate = { type: 'number' } as const;

const dragFields = {
  ...actionFields,
  to_selector: withTraits({ kind: 'selector', variables: 'names' }, { type: 'string' }),
  to_fallback_selectors: withTraits({ kind: 'selector' }, selectorList),
  from_position: { ...positionField, description: 'Where in the element to take hold.' },
  to_position: { ...positionField, description: 'Where in the other to let go.' },
  start_x: coordinate,
  start_y: coordinate,
  end_x: coordinate,
  end_y: coordinate,
  modifiers: modifiersField,
} as const;

export const mouseDrag = defineTool({
  name: 'mouse_drag',
  description: 'Drag from selector to to_selector, or between two screen points.',
  effect: 'input',
  recording: { aimsAt: 'points' },
  input: objectSchema(dragFields),
  listedArguments: [...LISTED_ACTION, 'to_selector', 'start_x', 'start_y', 'end_x', 'end_y', 'modifiers'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options: shared, witness }) => {
      const given = [args.start_x, args.start_y, args.end_x, args.end_y].filter(
        (value) => value !== undefined,
      );
      if (given.length !== (args.to_selector ? 0 : 4))
        throw new AutomationError(
          'InvalidArgument',
          'Give either to_selector, or all of start_x, start_y, end_x and end_y',
        );
      const options = { ...shared, modifiers: args.modifiers };
      if (args.to_selector) {
        const there: Target = {
          selectors: [args.to_selector],
          fallbacks: args.to_fallback_selectors,
          timeoutMs: target.timeoutMs,
          reveal: target.reveal,
          onFound: witness?.foundDestination,
        };
        const ends = { position: toPosition(args.from_position), dropAt: toPosition(args.to_position) };
        const outcome = await dragBetween(desktop, target, there, { ...options, ...ends }, call.progress);
        return { outcome, fields: { dropped_on: label(outcome.destination.node) } };
      }
      const round = (x = 0, y = 0): Point => ({ x: Math.round(x), y: Math.round(y) });
      const [from, to] = [round(args.start_x, args.start_y), round(args.end_x, args.end_y)];
      const named = args.selector || args.process || args.window_selector || args.pid || args.index;
      const element = named
        ? (await locateForPointer(desktop, target, options, call.progress)).element
        : undefined;
      const outcome = await drag(desktop, from, to, options, call.progress);
      return {
        outcome: element ? { ...outcome, after: undefined, element, method: 'pointer' } : outcome,
        fields: { start: [from.x, from.y], end: [to.x, to.y] },
      };
    }),
});
