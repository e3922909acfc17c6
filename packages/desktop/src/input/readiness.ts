import type { AppWindow, NativeWindow, WindowCommand } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { letInputLand, type Watching } from '../observe/effects.ts';
import type { Objection } from '../find/locate.ts';
import { type Element, label } from '../find/views.ts';

const WINDOW_COMMAND_MS = 5000;

/** What every action may be told, beyond its own arguments. */
export interface ActionOptions extends Watching {
  /** False refuses pointer and key input to a window that is not already in front. */
  bringToFront?: boolean;
  /** Runs once the element is found, before it is checked. True means that the window was changed. */
  arrange?(window: AppWindow, progress: Progress): Promise<boolean>;
  /** Runs just before the input is sent. */
  announce?(element: Element, progress: Progress): Promise<void>;
}

export const CONDITIONS = ['exists', 'visible', 'enabled', 'focused'] as const;

export function conditionObjection(
  { node }: Element,
  condition: (typeof CONDITIONS)[number],
): Objection | undefined {
  if (condition === 'exists' || node[condition]) return undefined;
  return { code: 'Timeout', reason: `is not ${condition}` };
}

/** What stops a person from using the element, and so must stop us even where the API would let us through. */
export function usability({ node, window, app }: Element): Objection | undefined {
  if (!node.enabled && node.visible) return DISABLED;
  const dialog = app.windows.find((other) => other !== window && blocks(other, window));
  if (dialog) {
    return {
      code: 'ElementObscured',
      reason: `is blocked by the dialog "${dialog.node.name}"`,
      hint: 'Answer or close that dialog first.',
    };
  }
  return undefined;
}

export const DISABLED: Objection = {
  code: 'ElementNotEnabled',
  reason: 'is disabled',
  hint: 'Do what enables it first, or raise timeout_ms.',
};

export const HIDDEN: Objection = {
  code: 'ElementNotVisible',
  reason: 'is not showing',
  hint: 'Open the menu, tab or window that holds it first, or scroll to it.',
};

function blocks({ node, native }: AppWindow, window: AppWindow): boolean {
  if (!node.modal || !node.visible || native?.popup || window.native?.popup) return false;
  return native?.parentHandle === undefined
    ? !window.node.modal
    : native.parentHandle === window.native?.handle;
}

/** The window that keys and clicks are addressed to. Under Wayland there is none. */
export function nativeWindowOf({ node, native }: AppWindow): NativeWindow {
  if (native) return native;
  throw new AutomationError(
    'UnsupportedOperation',
    `${label(node)} cannot be reached by pointer or keyboard: its place on screen is unknown`,
    {
      hint: 'Wayland windows are like this. Use invoke_element, set_value or set_selected, or start the application under X11.',
    },
  );
}

/** Gives an objection when the window had to be raised, since everything in it must then be read again. */
export async function bringForward(
  desktop: Desktop,
  window: AppWindow,
  options: ActionOptions,
  progress: Progress,
): Promise<Objection | undefined> {
  const native = nativeWindowOf(window);
  if (await options.arrange?.(window, progress))
    return { code: 'ElementNotStable', reason: 'is in a window that was being arranged', prepared: true };
  if (native.active || native.popup) return undefined;
  if (options.bringToFront === false) {
    return {
      code: 'ElementObscured',
      reason: 'is in a window that is not in front',
      hint: 'Leave bring_to_front on.',
    };
  }
  await commandWindow(desktop, window, 'activate', progress);
  return { code: 'ElementObscured', reason: 'is in a window that does not stay in front', prepared: true };
}

export async function commandWindow(
  desktop: Desktop,
  window: AppWindow,
  command: WindowCommand,
  progress: Progress,
): Promise<void> {
  const { handle } = nativeWindowOf(window);
  const limit = {
    timeoutMs: WINDOW_COMMAND_MS,
    what: `Waiting for the window manager to ${command} ${label(window.node)}`,
  };
  await progress.within(limit, (limited) => desktop.driver.windows.command(handle, command, limited));
  await letInputLand(desktop, window, 0, progress);
}
