import type { Point } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import type { Found, Target } from '../find/target.ts';
import type { Element } from '../find/views.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import { expectationOfPress } from '../observe/press-effects.ts';
import { act, type Action } from './act.ts';
import type { Acted, ActionOptions } from './action.ts';
import { aim, type RelativePosition } from './aim.ts';
import { JUST_PRESSED, paceRepeat } from './pacing.ts';
import { inputOf } from './state.ts';

type ClickType = 'left' | 'double' | 'right';

export interface ClickOptions extends ActionOptions {
  type?: ClickType;
  position?: RelativePosition;
  restoreCursor?: boolean;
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
        if (await paceRepeat(desktop, candidate.node, checking)) return JUST_PRESSED;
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

/** Clicks a part of an element, such as a list's option, and judges the effect on the whole. */
export async function clickPart(
  desktop: Desktop,
  element: Found,
  part: Target,
  options: ActionOptions,
  progress: Progress,
  expect: Expectation,
): Promise<Acted> {
  const { point } = await locateForPointer(desktop, part, options, progress);
  const send = (sending: Progress): Promise<void> => sendClick(desktop, point, 'left', sending);
  const outcome = await act(desktop, element, { send, expect, watching: options }, progress);
  return { ...outcome, element, method: 'pointer', point };
}

export async function hover(
  desktop: Desktop,
  target: Target,
  options: ClickOptions,
  progress: Progress,
): Promise<Acted> {
  const { element, point } = await locateForPointer(desktop, target, options, progress);
  const send = (sending: Progress): Promise<void> => inputOf(desktop).port.movePointer(point, sending);
  return {
    ...(await act(desktop, element, { send, watching: options }, progress)),
    element,
    method: 'pointer',
    point,
  };
}

export function sendClick(
  desktop: Desktop,
  point: Point,
  type: ClickType | undefined,
  progress: Progress,
): Promise<void> {
  return inputOf(desktop).port.click(
    point,
    type === 'right' ? 'right' : 'left',
    type === 'double' ? 2 : 1,
    progress,
  );
}

export function cursorHome(desktop: Desktop, { restoreCursor }: ClickOptions): Point | undefined {
  return restoreCursor ? inputOf(desktop).port.pointerPosition() : undefined;
}

/** Acts, and then puts the pointer back `home`. */
export async function withPointer(
  desktop: Desktop,
  element: Element,
  home: Point | undefined,
  progress: Progress,
  action: Action,
): Promise<Outcome> {
  const outcome = await act(desktop, element, action, progress);
  inputOf(desktop).presses.note(element.app.owner.pid, element.node.ref);
  // Moving away would close a submenu, or switch to another menu.
  const menuOpen = desktop.driver.windows.list().some(({ popup }) => popup);
  if (home && !menuOpen) await inputOf(desktop).port.movePointer(home, progress);
  return outcome;
}
