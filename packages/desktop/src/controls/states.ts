import type { UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe } from '../find/reading.ts';
import { namesRange } from '../find/tables.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { label } from '../find/views.ts';
import { type Acted, type ActionOptions, afterEarlierInput, firstThatWorks } from '../input/action.ts';
import { selectRange } from '../input/cells.ts';
import { locateForApi, perform } from '../input/perform.ts';
import { click } from '../input/pointer.ts';
import type { Expectation } from '../observe/outcome.ts';
import { withTrueStates } from './menus.ts';
import { press } from './press.ts';

/** Checks or selects an element, or undoes that. One that is already so is left alone. */
export async function setState(
  desktop: Desktop,
  target: Target,
  kind: 'toggled' | 'selected',
  state: boolean,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  if (kind === 'selected' && state && namesRange(target))
    return selectRange(desktop, target, options, progress);
  return withTrueStates(desktop, target, options, progress, (element) =>
    setStateOf(desktop, element, target, kind, state, options, progress),
  );
}

async function setStateOf(
  desktop: Desktop,
  element: Found,
  target: Target,
  kind: 'toggled' | 'selected',
  state: boolean,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const { node } = element;
  // A toggle button or a table's check cell may have the state only while it is on.
  const checks =
    node.toggled !== undefined || (kind === 'toggled' && (await hasToggle(desktop, node, progress)));
  if (node.role === 'TabItem' && node.selected === undefined && state)
    return press(desktop, element, target.timeoutMs, options, progress);
  const read = (one: UiNode): boolean => (checks ? one.toggled : one.selected) === true;
  if (!checks && (kind === 'toggled' || node.selected === undefined)) {
    throw new AutomationError('UnsupportedOperation', `${label(node)} cannot be ${kind}`);
  }
  if (read(node) === state && !node.mixed) {
    return {
      effect: 'confirmed',
      changes: [],
      openedWindows: [],
      closedWindows: [],
      warnings: [],
      element,
      after: element,
      app: element.app,
      method: 'already_set',
    };
  }
  if (node.role === 'RadioButton' && !state) {
    throw new AutomationError(
      'UnsupportedOperation',
      `${label(node)} is cleared only by choosing another button of its group`,
    );
  }
  const word = checks ? 'checked' : 'selected';
  const expect: Expectation = {
    unmet: (now) =>
      read(now.node) === state && !now.node.mixed ? undefined : `is still ${state ? 'not ' : ''}${word}`,
  };
  if (checks) return switchTo(desktop, element, state, target.timeoutMs, options, progress, expect);
  const byApi = (): Promise<Acted> =>
    perform(desktop, element, { kind: 'select', selected: state }, options, progress, expect);
  if (!state) return byApi();
  return firstThatWorks(byApi, async () => ({
    ...(await click(desktop, targetOf(element, target.timeoutMs), options, progress, expect)),
    element,
  }));
}

/** A box with three states may have to pass through the third. */
async function switchTo(
  desktop: Desktop,
  element: Found,
  state: boolean,
  timeoutMs: number,
  options: ActionOptions,
  progress: Progress,
  expect: Expectation,
): Promise<Acted> {
  const { mixed } = element.node;
  const stepped: Expectation = {
    unmet: (now, reading) => (now.node.mixed === mixed ? expect.unmet(now, reading) : undefined),
  };
  const first = await press(desktop, element, timeoutMs, options, progress, stepped);
  const { after } = first;
  if (!after || ((after.node.toggled === true) === state && !after.node.mixed)) return first;
  try {
    const again = await locateForApi(desktop, targetOf(after, timeoutMs), progress);
    return { ...(await press(desktop, again, timeoutMs, options, progress, expect)), element };
  } catch (error) {
    throw afterEarlierInput(error);
  }
}

async function hasToggle(desktop: Desktop, node: UiNode, progress: Progress): Promise<boolean> {
  if (node.role === 'DataItem') await describe(desktop, [node], ['actions'], progress);
  return node.role === 'Button' || node.toggles === true;
}
