import type { UiNode } from '@terminator-kit/accessibility';
import { headOf, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { type Element, isInPage } from '../find/views.ts';
import type { Expectation } from './outcome.ts';
import { isReformatting } from './reformatting.ts';

const SHOWN_CHARS = 200;

/** Fields store line breaks and accents in forms of their own. */
function comparable(text: string): string {
  return text
    .replace(/\r\n?|\u2029/g, '\n')
    .replaceAll('\u00A0', ' ')
    .normalize();
}

function quoted(text: string): string {
  return JSON.stringify(headOf(text, SHOWN_CHARS));
}

/** The field must hold exactly `text`. A mere reformatting passes, with a warning. */
export function holds(text: string, what: string): Expectation {
  const wanted = comparable(text);
  return {
    unmet({ node: { value = '' } }) {
      // A rich editor ends its last line itself.
      const same = [wanted, `${wanted}\n`].includes(comparable(value));
      return same ? undefined : `holds ${quoted(value)}, not ${what}`;
    },
    tolerated: ({ node: { value = '' } }) =>
      isReformatting(wanted, comparable(value)) ? `shows ${quoted(value)} for ${quoted(text)}` : undefined,
  };
}

/** For text typed at a caret or over a selection that the caller has put there: the rest must be as it was. */
export function holdsInserted(old: string, text: string, what: string): Expectation {
  const [before, added] = [comparable(old), comparable(text)];
  return {
    unmet({ node: { value = '' } }) {
      const held = comparable(value);
      const kept = held.length - added.length;
      const fresh = held !== before || held === added || added === '';
      for (let at = 0; fresh && kept <= before.length && at <= kept; at++) {
        if (held.startsWith(added, at) && before.endsWith(held.slice(at + added.length))) return undefined;
        if (held[at] !== before[at]) break;
      }
      return `holds ${quoted(value)}, not ${what}`;
    },
  };
}

/** Whether a field has gone on from the text with a suggestion of its own. */
export function isCompletion(text: string, { value = '' }: UiNode): boolean {
  const [wanted, held] = [comparable(text), comparable(value)];
  return wanted !== '' && held.trimEnd().length > wanted.length && held.startsWith(wanted);
}

/** A leading zero makes it a code, which a number would not keep. */
export function toNumber(text: string): number | undefined {
  return /^\s*[-+]?((?!0\d)\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) ? Number(text) : undefined;
}

/** A page's number field may show any text, and give the page nothing for one that it cannot read. */
export function unlessUnreadNumber(expect: Expectation): Expectation {
  const unread = (now: Element): boolean => {
    const { role, range, value = '' } = now.node;
    const notZero = /[^\s\d.,+-]|[1-9]/.test(value) && toNumber(value) === undefined;
    return role === 'Spinner' && range?.current === 0 && notZero && isInPage(now);
  };
  return {
    ...expect,
    unmet: (now, progress) =>
      unread(now)
        ? `does not take ${quoted(now.node.value ?? '')} for a number`
        : expect.unmet(now, progress),
    tolerated: (now) => (unread(now) ? undefined : expect.tolerated?.(now)),
  };
}

export function textLength(desktop: Desktop, node: UiNode, progress: Progress): Promise<number | undefined> {
  return desktop.ask(node.owner, progress, (attended) => desktop.driver.tree.textLength(node, attended));
}

/** A password is confirmed by its length alone. */
export function passwordGrew(desktop: Desktop, text: string, lengthBefore: number | undefined): Expectation {
  const added = [[...text].length, text.length];
  return {
    async unmet({ node }, progress) {
      const length = await textLength(desktop, node, progress);
      return length !== undefined && added.includes(length - (lengthBefore ?? 0))
        ? undefined
        : 'does not hold as many characters as were entered';
    },
  };
}

/** Expects `plain` of a field, unless it turns out to be an empty password field that has now been filled. */
export function unlessPassword(desktop: Desktop, text: string, plain: Expectation): Expectation {
  const secret = passwordGrew(desktop, text, undefined);
  return {
    unmet: (now, progress) => (now.node.password ? secret : plain).unmet(now, progress),
    tolerated: (now) => (now.node.password ? undefined : plain.tolerated?.(now)),
  };
}

/** A cell may format a number, and shows a formula's result. */
export function cellShows(value: string): Expectation {
  const exact = holds(value, 'the value that was written');
  const shown = ({ node, ...rest }: Element): Element => ({
    ...rest,
    node: { ...node, value: node.value ?? node.name },
  });
  return {
    unmet: (now, progress) => exact.unmet(shown(now), progress),
    tolerated: (now) =>
      value.startsWith('=') && now.node.value
        ? `took ${quoted(value)} as a formula, and shows ${quoted(now.node.value)}`
        : exact.tolerated?.(shown(now)),
  };
}
