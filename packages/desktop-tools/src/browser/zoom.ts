import type { KeyStroke } from '@terminator-kit/accessibility';
import { brandOf, readZoom } from '@terminator-kit/browser';
import {
  AutomationError,
  objectSchema,
  type Progress,
  type ToolCall,
  type ToolResult,
} from '@terminator-kit/core';
import { afterDelivery, locate, pressKeys, targetOf } from '@terminator-kit/desktop';
import { defineTool, type DesktopAccess } from '../ui/context.ts';
import { actionFields, rewriteShared, type SharedArguments } from '../ui/fields.ts';
import { runAction } from '../ui/run-action.ts';
import { browserOf, type BrowserWindow, inFrontTab } from './reach.ts';

/** What the zoom keys step through, in percent. */
const CHROMIUM_STEPS = [25, 33, 50, 67, 75, 80, 90, 100, 110, 125, 150, 175, 200, 250, 300, 400, 500];
const FIREFOX_STEPS = [
  ...Array.from({ length: 19 }, (_, at) => 20 + 10 * at),
  220,
  240,
  260,
  280,
  300,
  400,
  500,
];
const EFFECT_MS = 5000;
const POLL_MS = 25;

const setZoom = defineTool({
  name: 'set_zoom',
  unlisted: true,
  description: "Set a browser's zoom, in percent.",
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema({ ...actionFields, percentage: { type: 'number', minimum: 25, maximum: 500 } }, [
    'percentage',
  ]),
  rewrite: rewriteShared,
  run: (args, call) => zoom(args, call, 0, { percentage: args.percentage }),
});

const stepTools = (['in', 'out'] as const).map((way) =>
  defineTool({
    name: `zoom_${way}`,
    unlisted: true,
    description: `Zoom ${way} by a number of steps.`,
    effect: 'input',
    input: objectSchema({ ...actionFields, level: { type: 'integer', minimum: 1, maximum: 100 } }, ['level']),
    rewrite: rewriteShared,
    run: (args, call) => zoom(args, call, way === 'in' ? args.level : -args.level, { level: args.level }),
  }),
);

export const zoomTools = [setZoom, ...stepTools];

/** Goes to the percentage by way of 100, or else takes `moves` steps from the zoom as it is. */
function zoom(
  args: SharedArguments,
  call: ToolCall & DesktopAccess,
  moves: number,
  asked: { percentage?: number; level?: number },
): Promise<ToolResult> {
  const { progress } = call;
  const { percentage } = asked;
  return runAction(args, call, {}, async ({ desktop, target, options }) => {
    const window = await locate(desktop, target, { forInput: true }, progress);
    const browser = await browserOf(desktop, window, progress);
    const stops = brandOf(window.app.owner.processName) === 'firefox' ? FIREFOX_STEPS : CHROMIUM_STEPS;
    const unzoomed = stops.indexOf(100);
    const steps = percentage === undefined ? moves : nearestStep(stops, percentage) - unzoomed;
    const from =
      browser && percentage === undefined
        ? nearestStep(stops, await inFrontTab(browser, progress, (tab) => readZoom(tab, progress)))
        : unzoomed;
    const characters = `${percentage === undefined ? '' : '0'}${(steps > 0 ? '+' : '-').repeat(Math.abs(steps))}`;
    const strokes = [...characters].map((character): KeyStroke => ({
      character,
      modifiers: [desktop.driver.shortcutModifier ?? 'Ctrl'],
    }));
    const outcome = await pressKeys(desktop, targetOf(window, target.timeoutMs), strokes, options, progress);
    if (!browser) {
      const unknown = `The zoom keys were pressed, but ${window.app.owner.processName} cannot be asked for its zoom.`;
      return {
        outcome: { ...outcome, effect: 'unconfirmed', warnings: [...outcome.warnings, unknown] },
        fields: asked,
      };
    }
    const expected = stops[Math.max(0, Math.min(stops.length - 1, from + steps))] ?? 100;
    await zoomReaches(browser, stops, expected, progress).catch((error: unknown) =>
      Promise.reject(afterDelivery(error)),
    );
    const rounded =
      percentage !== undefined && percentage !== expected
        ? [`The browser has no ${percentage}% step, so it is at ${expected}%.`]
        : [];
    return {
      outcome: { ...outcome, effect: 'confirmed', warnings: [...outcome.warnings, ...rounded] },
      fields: { ...asked, actual_percentage: expected },
    };
  });
}

function nearestStep(stops: readonly number[], percentage: number): number {
  const gaps = stops.map((step) => Math.abs(step - percentage));
  return gaps.indexOf(Math.min(...gaps));
}

async function zoomReaches(
  browser: BrowserWindow,
  stops: readonly number[],
  expected: number,
  progress: Progress,
): Promise<void> {
  const until = performance.now() + EFFECT_MS;
  await inFrontTab(browser, progress, (tab) =>
    progress.poll(POLL_MS, async () => {
      // Firefox rounds a zoom to one that suits its layout.
      const actual = stops[nearestStep(stops, await readZoom(tab, progress))];
      if (actual === expected || performance.now() < until) return actual === expected;
      throw new AutomationError('NoEffect', `The zoom is ${actual}%, not ${expected}%`, {
        data: { effect: 'none' },
      });
    }),
  );
}
