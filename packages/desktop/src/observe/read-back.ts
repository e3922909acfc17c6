import type { UiNode } from '@terminator-kit/accessibility';
import type { Expectation } from './effects.ts';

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
        : `holds ${JSON.stringify(value.slice(0, 200))}, not the text that was typed`;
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
      return same ? undefined : `holds ${JSON.stringify(held.slice(0, 200))}, not the value that was written`;
    },
  };
}
