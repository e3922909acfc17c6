import { type AppWindow, containsPoint, type Point, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { aim, type RelativePosition } from './aim.ts';
import { accessibleOwners } from '../find/applications.ts';
import type { Desktop } from '../desktop.ts';
import { act, type Action, afterDelivery, type Expectation, type Outcome } from '../observe/effects.ts';
import { type Found, locate, type Target } from '../find/locate.ts';
import type { ActionOptions } from './readiness.ts';
import { DEFAULT_PATIENCE_MS, type Element, readApp } from '../find/views.ts';

/** Two clicks on one item that come sooner than this would count as a double click. */
const DOUBLE_CLICK_MS = 450;

export type ClickType = 'left' | 'double' | 'right';

export interface ClickOptions extends ActionOptions {
  type?: ClickType;
  position?: RelativePosition;
  restoreCursor?: boolean;
}

export interface Acted extends Outcome {
  element: Found;
  /** How it was done, such as `pointer` or `action`. */
  method: string;
  point?: Point;
}

/** Waits until the pointer can reach the target. */
export async function locateForPointer(
  desktop: Desktop,
  target: Target,
  options: ClickOptions,
  progress: Progress,
): Promise<{ element: Found; point: Point }> {
  let point: Point = { x: 0, y: 0 };
  const element = await locate(
    desktop,
    target,
    {
      forInput: true,
      async check(candidate, checking) {
        // Pausing first keeps the reading that the effect is compared with fresh.
        if (await paceRepeat(desktop, candidate.node, checking))
          return { code: 'ElementNotStable', reason: 'was pressed a moment ago', prepared: true };
        const aimed = await aim(desktop, candidate, options, checking);
        if ('code' in aimed) return aimed;
        point = aimed;
        return undefined;
      },
    },
    progress,
  );
  return { element, point };
}

export async function click(
  desktop: Desktop,
  target: Target,
  options: ClickOptions,
  progress: Progress,
  expect?: Expectation,
): Promise<Acted> {
  const home = cursorHome(desktop, options);
  const { element, point } = await locateForPointer(desktop, target, options, progress);
  const { node } = element;
  await options.announce?.(element, progress);
  const plain = (options.type ?? 'left') === 'left';
  const outcome = await withPointer(desktop, element, home, progress, {
    watching: options,
    send: (sending) => sendClick(desktop, point, options.type, sending),
    expect: expect ?? (plain ? expectationOfPress(node) : undefined),
    focusCounts: node.editable === true || node.role === 'Edit',
  });
  return { ...outcome, element, method: 'pointer', point };
}

export async function hover(
  desktop: Desktop,
  target: Target,
  options: ClickOptions,
  progress: Progress,
): Promise<Acted> {
  const { element, point } = await locateForPointer(desktop, target, options, progress);
  const send = (sending: Progress): Promise<void> => desktop.driver.input.movePointer(point, sending);
  return {
    ...(await act(desktop, element, { send, watching: options }, progress)),
    element,
    method: 'pointer',
    point,
  };
}

export function clickAt(
  desktop: Desktop,
  point: Point,
  options: ClickOptions,
  progress: Progress,
): Promise<Outcome & { window?: Element }> {
  return actAt(
    desktop,
    point,
    options,
    (sending) => sendClick(desktop, point, options.type, sending),
    progress,
  );
}

export function drag(
  desktop: Desktop,
  from: Point,
  to: Point,
  options: ClickOptions,
  progress: Progress,
): Promise<Outcome & { window?: Element }> {
  requireOnScreen(desktop, to);
  return actAt(desktop, from, options, (sending) => desktop.driver.input.drag(from, to, sending), progress);
}

/** What must come of pressing a control. A toggle button is left out: many act as plain buttons. */
export function expectationOfPress(node: UiNode): Expectation | undefined {
  const state = (on: boolean | undefined): string => (on ? 'is still checked' : 'is still unchecked');
  if (node.role === 'CheckBox') {
    return {
      mayVanish: true,
      unmet: (now) =>
        now.node.toggled === node.toggled && now.node.mixed === node.mixed ? state(node.toggled) : undefined,
    };
  }
  if (node.role === 'RadioButton')
    return {
      mayVanish: true,
      unmet: (now) => (now.node.toggled || now.node.selected ? undefined : state(false)),
    };
  return undefined;
}

/** Waits out the time in which the toolkit would merge this press with an earlier one. Gives whether it had to. */
export async function paceRepeat(desktop: Desktop, node: UiNode, progress: Progress): Promise<boolean> {
  const { presses } = desktop;
  const { pid } = node.owner;
  // A press elsewhere starts the count of clicks afresh.
  const countsClicks =
    presses.latest?.ref === node.ref &&
    !['Button', 'CheckBox', 'RadioButton', 'MenuItem'].includes(node.role);
  const gapMs = countsClicks ? DOUBLE_CLICK_MS : desktop.driver.tree.pacing(pid).repeatGapMs;
  const left = presses.lastAt(pid, node.ref) + gapMs - performance.now();
  if (left > 0) await progress.sleep(left);
  return left > 0;
}

export function sendClick(
  desktop: Desktop,
  point: Point,
  type: ClickType | undefined,
  progress: Progress,
): Promise<void> {
  return desktop.driver.input.click(
    point,
    type === 'right' ? 'right' : 'left',
    type === 'double' ? 2 : 1,
    progress,
  );
}

function cursorHome(desktop: Desktop, { restoreCursor }: ClickOptions): Point | undefined {
  return restoreCursor ? desktop.driver.input.pointerPosition() : undefined;
}

async function withPointer(
  desktop: Desktop,
  element: Element,
  home: Point | undefined,
  progress: Progress,
  action: Action,
): Promise<Outcome> {
  const { input, windows } = desktop.driver;
  const outcome = await act(desktop, element, action, progress);
  desktop.presses.note(element.app.owner.pid, element.node.ref);
  // Moving away would close a submenu, or switch to another menu.
  const menuOpen = windows.list().some(({ popup }) => popup);
  if (home && !menuOpen) await input.movePointer(home, progress);
  return outcome;
}

/** Sends input to a point, and watches the application there if it is an accessible one. */
async function actAt(
  desktop: Desktop,
  point: Point,
  options: ClickOptions,
  send: Action['send'],
  progress: Progress,
): Promise<Outcome & { window?: Element }> {
  requireOnScreen(desktop, point);
  const top = desktop.driver.windows.at(point);
  const owner = (await accessibleOwners(desktop, progress)).find(({ pid }) => pid === top?.pid);
  const app = owner && (await readApp(desktop, owner, DEFAULT_PATIENCE_MS, progress));
  const there: AppWindow | undefined =
    app?.windows.find(({ native }) => native?.handle === top?.handle) ?? app?.windows[0];
  if (app && there) {
    const window = app.element(there.node);
    await paceRepeat(desktop, window.node, progress);
    const action = { send, watching: options };
    return {
      ...(await withPointer(desktop, window, cursorHome(desktop, options), progress, action)),
      window,
    };
  }
  await send(progress).catch((error: unknown) => Promise.reject(afterDelivery(error)));
  return {
    effect: 'unconfirmed',
    changes: [],
    openedWindows: [],
    closedWindows: [],
    warnings: ['No accessible window is at that point, so the effect cannot be read.'],
  };
}

function requireOnScreen(desktop: Desktop, point: Point): void {
  if (desktop.driver.screen.monitors().some((monitor) => containsPoint(monitor, point))) return;
  throw new AutomationError('InvalidArgument', `The point ${point.x},${point.y} is on no monitor`);
}
