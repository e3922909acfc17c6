import type { UiNode } from '@terminator-kit/accessibility';
import { headOf, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { DEFAULT_PATIENCE_MS } from '../find/reading.ts';
import type { Expectation } from './outcome.ts';

/** Fields store line breaks and accents in forms of their own. */
function comparable(text: string): string {
  return text
    .replace(/\r\n?|\u2029/g, '\n')
    .replaceAll('\u00A0', ' ')
    .normalize();
}

export function holdsText(before: UiNode, text: string, cleared: boolean): Expectation {
  const wanted = comparable(text);
  return {
    unmet({ node: { value = '' } }) {
      const held = comparable(value);
      // An old value that already held the text proves nothing, unless it was exactly that and was replaced.
      const fresh = value !== before.value || (cleared ? held === wanted : wanted === '');
      const holds = cleared && wanted === '' ? held.trim() === '' : held.includes(wanted);
      return holds && fresh
        ? undefined
        : `holds ${JSON.stringify(headOf(value, 200))}, not the text that was typed`;
    },
  };
}

/** A leading zero makes it a code, which a number would not keep. */
export function toNumber(text: string): number | undefined {
  return /^\s*[-+]?((?!0\d)\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) ? Number(text) : undefined;
}

export function holdsValue(value: string): Expectation {
  return {
    unmet({ node: { value: held = '' } }) {
      const same = comparable(held).trimEnd() === comparable(value).trimEnd();
      return same ? undefined : `holds ${JSON.stringify(headOf(held, 200))}, not the value that was written`;
    },
  };
}

export function passwordLength(
  desktop: Desktop,
  node: UiNode,
  progress: Progress,
): Promise<number | undefined> {
  return desktop.attend(node.owner, DEFAULT_PATIENCE_MS, progress, (attended) =>
    desktop.driver.tree.textLength(node, attended),
  );
}

/** A password is confirmed by its length alone. */
export function passwordGrew(desktop: Desktop, text: string, lengthBefore: number | undefined): Expectation {
  const added = [[...text].length, text.length];
  return {
    async unmet({ node }, progress) {
      const length = await passwordLength(desktop, node, progress);
      return length !== undefined && added.includes(length - (lengthBefore ?? 0))
        ? undefined
        : 'does not hold as many characters as were entered';
    },
  };
}

/** Expects `plain` of a field, unless it turns out to be an empty password field that has now been filled. */
export function unlessPassword(desktop: Desktop, text: string, plain: Expectation): Expectation {
  const secret = passwordGrew(desktop, text, undefined);
  return { unmet: (now, progress) => (now.node.password ? secret : plain).unmet(now, progress) };
}

/** A cell may format a number, and shows a formula's result. */
export function cellShows(value: string): Expectation {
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
