import { flatten, type NamedKey, plainKey, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, didYouMean, hasCode, type Progress, toAutomationError } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { DISABLED } from '../find/objections.ts';
import { refresh } from '../find/reading.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { type Element, label } from '../find/views.ts';
import { type Acted, type ActionOptions, firstThatWorks } from '../input/action.ts';
import { sendKeys } from '../input/keys.ts';
import { withInputLock } from '../input/lock.ts';
import { wheelToOption } from '../input/open-list.ts';
import { locateForApi, perform } from '../input/perform.ts';
import { isOnOwnSurface } from '../input/places.ts';
import { click, clickPart } from '../input/pointer.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import { makesItemsInView, optionsIn, sweepOptions } from './option-lists.ts';

const MAX_LISTED_IN_ERROR = 50;
const MOST_KEY_ROUNDS = 5;

/** A drop-down that makes its items only while it is open is opened, read and closed again. */
export async function listOptions(
  desktop: Desktop,
  element: Element,
  timeoutMs: number,
  progress: Progress,
): Promise<string[]> {
  const names = optionsIn(element.node).map(({ name }) => name);
  if (names.length > 0 || element.node.role !== 'ComboBox') return names;
  return withInputLock(desktop, progress, async () => {
    const open = await openDropDown(desktop, element, timeoutMs, {}, progress);
    const swept = await sweepOptions(desktop, open, undefined, progress);
    await closeDropDown(desktop, swept.open, progress);
    return swept.names;
  });
}

export async function selectOption(
  desktop: Desktop,
  target: Target,
  name: string,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  return chooseOption(
    desktop,
    await locateForApi(desktop, target, progress),
    name,
    target.timeoutMs,
    options,
    progress,
  );
}

export async function chooseOption(
  desktop: Desktop,
  element: Found,
  name: string,
  timeoutMs: number,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const { node } = element;
  const dropDown = node.role === 'ComboBox';
  const expect: Expectation = {
    unmet(now) {
      const { value = '' } = now.node;
      // With nothing to show, a drop-down may give its own name instead.
      const blank = name === '' && !optionsIn(now.node).some((one) => one.name === value);
      const chosen = dropDown
        ? value === name || blank
        : optionsIn(now.node).some((one) => one.name === name && one.node.selected);
      return chosen ? undefined : `does not show ${JSON.stringify(name)} as chosen`;
    },
  };
  const byPointer = async (): Promise<Acted> => {
    const holder = dropDown ? await openDropDown(desktop, element, timeoutMs, options, progress) : element;
    try {
      const { open, names } = await sweepOptions(desktop, holder, name, progress);
      const option = open.app.element(pick(open.node, name, names));
      if (!option.node.visible && holder.node.children.some(({ scrollsUnseen }) => scrollsUnseen))
        return await invokeOption(desktop, element, option.node, options, progress, expect);
      if (dropDown && desktop.driver.wayland && isOnOwnSurface(option))
        return {
          ...(await chooseByKeys(desktop, open, name, options, progress, expect)),
          element,
          method: 'keyboard',
        };
      const scrolls = dropDown && !makesItemsInView(open);
      const choose = async (now: Element): Promise<Acted> => {
        if (scrolls) await wheelToOption(desktop, now, progress);
        return clickPart(desktop, element, targetOf(now, timeoutMs), options, progress, expect);
      };
      return await choose(option).catch(async (error: unknown) => {
        // A busy application may tell of a scroll only after the wheel has given it up.
        const { code, data } = toAutomationError(error);
        if (!scrolls || code !== 'ElementNotVisible' || data.delivered) throw error;
        return choose(await refresh(desktop, option, {}, progress));
      });
    } catch (error) {
      if (dropDown && !progress.signal.aborted && !toAutomationError(error).data.delivered)
        await abandonDropDown(desktop, holder, progress);
      throw error;
    }
  };
  if (optionsIn(node).length === 0) return byPointer();
  const select = {
    kind: 'select',
    selected: true,
    container: dropDown ? node.ref : undefined,
    on: pick(node, name),
  } as const;
  return firstThatWorks(() => perform(desktop, element, select, options, progress, expect), byPointer);
}

/** For an open list that the pointer cannot reach. Enter is pressed only once the option is seen to be highlighted. */
async function chooseByKeys(
  desktop: Desktop,
  open: Element,
  name: string,
  options: ActionOptions,
  progress: Progress,
  expect: Expectation,
): Promise<Outcome> {
  const press = (holder: Element, key: NamedKey, count: number, wanted?: Expectation): Promise<Outcome> => {
    const strokes = Array.from({ length: count }, () => plainKey(key));
    return sendKeys(
      desktop,
      holder,
      { strokes, hold: 'window', expect: wanted },
      wanted ? options : {},
      progress,
    );
  };
  for (let holder = open, round = 0; round < MOST_KEY_ROUNDS; round++) {
    const choices = optionsIn(holder.node).filter(({ node }) => node.enabled);
    const by = (state: 'focused' | 'selected'): number => choices.findIndex(({ node }) => node[state]);
    const at = by('focused') < 0 ? by('selected') : by('focused');
    const distance = choices.findIndex((one) => one.name === name) - at;
    if (at >= 0 && choices[at]?.name === name) return press(holder, 'Enter', 1, expect);
    await press(holder, distance < 0 ? 'Up' : 'Down', at < 0 ? 1 : Math.abs(distance));
    holder = await refresh(desktop, holder, {}, progress);
  }
  throw new AutomationError(
    'NoEffect',
    `The arrow keys did not bring ${label(open.node)} to ${JSON.stringify(name)}`,
  );
}

async function invokeOption(
  desktop: Desktop,
  dropDown: Found,
  option: UiNode,
  options: ActionOptions,
  progress: Progress,
  expect: Expectation,
): Promise<Acted> {
  const acted = await perform(desktop, dropDown, { kind: 'invoke', on: option }, options, progress, expect);
  if (acted.after?.node.expanded) await closeDropDown(desktop, acted.after, progress);
  return acted;
}

function pick(container: UiNode, name: string, seen?: string[]): UiNode {
  const options = optionsIn(container);
  const option = options.find((one) => one.name === name)?.node;
  if (option && !option.enabled && (option.visible || container.expanded))
    throw new AutomationError(DISABLED.code, `The option ${JSON.stringify(name)} is disabled`);
  if (option) return option;
  const names = seen ?? options.map((one) => one.name);
  throw new AutomationError(
    'ElementNotFound',
    `${label(container)} has no option ${JSON.stringify(name)}.${didYouMean(name, names)}`,
    {
      hint: `Its options: ${names.slice(0, MAX_LISTED_IN_ERROR).join(', ')}${names.length > MAX_LISTED_IN_ERROR ? ', …' : ''}`,
      data: { options: names },
    },
  );
}

async function openDropDown(
  desktop: Desktop,
  element: Element,
  timeoutMs: number,
  options: ActionOptions,
  progress: Progress,
): Promise<Element> {
  if (element.node.expanded) return element;
  const expect: Expectation = { unmet: (now) => (isOpen(now) ? undefined : 'did not open') };
  const again = targetOf(element, timeoutMs);
  // The arrow is at the end; the middle of an editable box is its text field.
  const byPointer = (): Promise<Acted> =>
    click(desktop, again, { ...options, position: { x: 95, y: 50 } }, progress, expect);
  const byApi = async (): Promise<Acted> => {
    const found = await locateForApi(desktop, again, progress);
    return perform(desktop, found, { kind: 'invoke', name: 'expand' }, options, progress, expect);
  };
  // A list that opens in a window in the background closes again at once.
  const expands = element.node.actions?.includes('expand') && element.window.native?.active;
  const opened = await (expands ? firstThatWorks(byApi, byPointer) : byPointer());
  const open = opened.after ?? element;
  if (optionsIn(open.node).length > 0 || open.node.expanded) return open;
  await closeDropDown(desktop, open, progress);
  throw new AutomationError('UnsupportedOperation', `${label(open.node)} does not expose its options`, {
    hint: 'Step through them with press_key and {Down} or {Up}.',
  });
}

function isOpen({ node }: Element): boolean {
  return (
    optionsIn(node).filter((one) => one.node.visible).length > 1 ||
    node.expanded === true ||
    (optionsIn(node).length === 0 && flatten(node).some((part) => part.role === 'Button' && part.toggled))
  );
}

/** After a failure. The list may have closed by itself, or a dialog taken the focus, and Escape would go there. */
async function abandonDropDown(desktop: Desktop, element: Element, progress: Progress): Promise<void> {
  try {
    const now = await refresh(desktop, element, {}, progress);
    if (isOpen(now)) await closeDropDown(desktop, now, progress);
  } catch (error) {
    if (!hasCode(error, 'ElementObscured', 'ElementDetached')) throw error;
  }
}

async function closeDropDown(desktop: Desktop, element: Element, progress: Progress): Promise<void> {
  await sendKeys(desktop, element, { strokes: [plainKey('Escape')], hold: 'window' }, {}, progress);
}
