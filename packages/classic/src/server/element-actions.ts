import type { Point } from '@terminator-kit/accessibility';
import { AutomationError, Progress, type Scope, type ToolArguments } from '@terminator-kit/core';
import {
  type Desktop,
  hover,
  invoke,
  label,
  locateForKeys,
  movePointer,
  scrollIntoView,
  setLeftButton,
  type Target,
  targetOf,
} from '@terminator-kit/desktop';
import type { Element } from '../api.ts';
import type { ActionOptions, ActionResult, ClickResult } from '../data.ts';
import { runBrowserScript } from './browser.ts';
import { type Context, type Served, unsupported } from './context.ts';
import { type RemoteElement, RemoteHighlight } from './remote.ts';
import { type ActionReply, clickResult, optionsOf, sharedResult, toolArguments } from './results.ts';

const READY_MS = 3000;

const target = (self: RemoteElement): Target => targetOf(self.remembered, READY_MS);

async function act(
  context: Context,
  self: RemoteElement,
  tool: string,
  args: ToolArguments,
  options?: ActionOptions,
): Promise<ActionResult> {
  const given = { ...context.takenBy(tool, toolArguments(options)), ...args };
  const reply = await context.tool<ActionReply>(tool, given, self);
  return { success: true, ...sharedResult(reply, options) };
}

async function click(
  context: Context,
  self: RemoteElement,
  options?: ActionOptions,
  type?: string,
): Promise<ClickResult> {
  const args = {
    ...context.takenBy('click_element', toolArguments(options)),
    ...(type && { click_type: type }),
  };
  return clickResult(await context.tool<ActionReply>('click_element', args, self), options);
}

async function focus(context: Context, self: RemoteElement): Promise<void> {
  await context.input((desktop) => locateForKeys(desktop, target(self), {}, context.progress));
}

export const elementActions = {
  click: (context, self, options) => click(context, self, options),
  doubleClick: (context, self, options) => click(context, self, options, 'double'),
  rightClick: async (context, self, options) => void (await click(context, self, options, 'right')),
  hover: async (context, self) =>
    void (await context.input((desktop) => hover(desktop, target(self), {}, context.progress))),
  mouseDrag: async (context, self, start_x, start_y, end_x, end_y, options) =>
    void (await act(context, self, 'mouse_drag', { start_x, start_y, end_x, end_y }, options)),
  async mouseClickAndHold(context, self, x, y) {
    const point = toPoint(x, y);
    await context.tool('activate_element', {}, self);
    await context.input(async (desktop) => {
      await movePointer(desktop, point, context.progress);
      context.call.run.use(heldButton).on = desktop;
      await setLeftButton(desktop, true, context.progress);
    });
  },
  mouseMove: (context, _, x, y) =>
    context.input((desktop) => movePointer(desktop, toPoint(x, y), context.progress)),
  async mouseRelease(context) {
    await context.input((desktop) => setLeftButton(desktop, false, context.progress));
    context.call.run.use(heldButton).on = undefined;
  },

  async typeText(context, self, text, options) {
    const pasting = optionsOf(options).useClipboard === true && { use_clipboard: true };
    const type = (part: unknown, clear: boolean): Promise<ActionResult> =>
      act(
        context,
        self,
        'type_into_element',
        { text_to_type: part, clear_before_typing: clear, ...pasting },
        options,
      );
    const clear = optionsOf(options).clearBeforeTyping === true;
    // The tool would press a final {Enter}. Here all text is text.
    if (!/\{[a-z]+\}$/i.test(String(text).slice(-10))) return type(text, clear);
    await type(text.slice(0, -1), clear);
    return type('}', false);
  },
  pressKey: (context, self, key, options) => act(context, self, 'press_key', { key }, options),
  setValue: (context, self, value, options) => act(context, self, 'set_value', { value }, options),
  invoke: (context, self, options) => act(context, self, 'invoke_element', {}, options),
  scroll: (context, self, direction, amount, options) =>
    act(context, self, 'scroll_element', { direction, amount }, options),
  selectOption: async (context, self, option_name, options) =>
    void (await act(context, self, 'select_option', { option_name }, options)),
  setToggled: async (context, self, state, options) =>
    void (await act(context, self, 'set_toggled', { state }, options)),
  setSelected: async (context, self, state, options) =>
    void (await act(context, self, 'set_selected', { state }, options)),
  setRangeValue: async (context, self, value, options) =>
    void (await act(context, self, 'set_range_value', { value }, options)),
  async performAction(context, self, name) {
    if (name === 'focus') return focus(context, self);
    const pointer = /^(?:(double|right)_)?click$/.exec(name);
    if (pointer) return void (await click(context, self, undefined, pointer[1]));
    const action = ['invoke', 'toggle', 'expand_collapse'].includes(name) ? undefined : name;
    await context.input((desktop) => invoke(desktop, target(self), { action }, context.progress));
  },
  focus,
  scrollIntoView: async (context, self) =>
    void (await context.input((desktop) => scrollIntoView(desktop, target(self), context.progress))),
  executeBrowserScript: (context, self, script, env) => runBrowserScript(context, script, { env }, self),

  activateWindow: async (context, self) => void (await context.tool('activate_element', {}, self)),
  minimizeWindow: async (context, self) => void (await context.tool('minimize_window', {}, self)),
  maximizeWindow: async (context, self) => void (await context.tool('maximize_window', {}, self)),
  async close(context, self) {
    if (self.node.role !== 'Window')
      throw new AutomationError('UnsupportedOperation', `${label(self.node)} is no window`, {
        hint: 'window().close() closes the one that it is in.',
      });
    await context.tool('close_element', {}, self);
  },
  setTransparency: unsupported('setTransparency'),
  async highlight(context, self, color, duration_ms, text, text_position, font) {
    const args = {
      color,
      duration_ms,
      text,
      text_position,
      font_size: font?.size,
      font_bold: font?.bold,
      font_color: font?.color,
    };
    return new RemoteHighlight(
      (await context.tool<{ highlight_id: string }>('highlight_element', args, self)).highlight_id,
    );
  },
} satisfies Partial<Served<Element, [RemoteElement]>>;

function toPoint(x: number, y: number): Point {
  if (Number.isFinite(x) && Number.isFinite(y)) return { x: Math.round(x), y: Math.round(y) };
  throw new AutomationError('InvalidArgument', 'A point takes two numbers, in screen pixels');
}

/** A script that ends between holding and releasing must not leave the button down. */
function heldButton(run: Scope): { on?: Desktop } {
  const held: { on?: Desktop } = {};
  run.defer(() =>
    Progress.run(
      { timeoutMs: READY_MS },
      async (progress) => held.on && setLeftButton(held.on, false, progress),
    ),
  );
  return held;
}
