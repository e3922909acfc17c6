import { type KeyStroke, textToStrokes } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import type { Expectation } from '../observe/effects.ts';
import { type FocusOptions, locateForKeys } from '../input/focus.ts';
import { firstThatWorks, perform } from '../input/invoke.ts';
import { type Found, targetOf } from '../find/locate.ts';
import type { Acted } from '../input/pointer.ts';
import { holdsValue, toNumber } from '../observe/read-back.ts';
import { sendKeys } from '../input/send-keys.ts';
import { label } from '../find/views.ts';

const key = (name: 'Delete' | 'Down' | 'Enter'): KeyStroke => ({ key: name, modifiers: [] });

/** A sheet's cell takes a number directly, and text only by being typed into. */
export async function writeCell(
  desktop: Desktop,
  cell: Found,
  value: string,
  timeoutMs: number,
  options: FocusOptions,
  progress: Progress,
): Promise<Acted> {
  const byKeys = async (): Promise<Acted> => {
    if (!cell.node.editable) {
      throw new AutomationError('UnsupportedOperation', `${label(cell.node)} takes no value directly`, {
        hint: 'If it can be edited, double-click it and type into its window.',
      });
    }
    const { element } = await locateForKeys(desktop, targetOf(cell, timeoutMs), options, progress);
    return { ...(await typeIntoCell(desktop, element, value, [], options, progress)), element: cell };
  };
  const number = toNumber(value);
  if (number === undefined) return byKeys();
  const expect = shows(value);
  return firstThatWorks(
    () => perform(desktop, cell, { kind: 'setNumber', value: number }, options, progress, expect),
    byKeys,
  );
}

/** Replaces the content of the cell that has the focus. The cell shows it only once the cursor has left. */
export async function typeIntoCell(
  desktop: Desktop,
  element: Found,
  text: string,
  trailingKeys: readonly KeyStroke[],
  options: FocusOptions & { verify?: boolean },
  progress: Progress,
): Promise<Acted> {
  // Outside an edit, Enter would paste whatever has been copied.
  const leave = trailingKeys.length > 0 ? trailingKeys : [key(text === '' ? 'Down' : 'Enter')];
  // Delete also drops any completion that the sheet has offered from the same column.
  const strokes = [...textToStrokes(text), key('Delete'), ...leave];
  const expect = options.verify === false ? undefined : shows(text);
  const outcome = await sendKeys(desktop, element, strokes, options, progress, expect);
  return { ...outcome, element, method: 'keyboard' };
}

function shows(value: string): Expectation {
  const number = toNumber(value);
  return {
    unmet(now, progress) {
      const { value: held = '' } = now.node;
      if (value.startsWith('=')) return held ? undefined : 'shows no result for the formula';
      return number !== undefined && toNumber(held) === number
        ? undefined
        : holdsValue(value).unmet(now, progress);
    },
  };
}
