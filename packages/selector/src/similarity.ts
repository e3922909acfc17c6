import { fold, type UiNode } from '@terminator-kit/accessibility';
import { distance } from 'fastest-levenshtein';

/** Edit distance is quadratic, and the start of a long text tells enough. */
const COMPARED_CHARACTERS = 64;

/** Less than this between two texts is coincidence. */
const LEAST_SIMILARITY = 0.4;

export function similarity(wanted: string, actual: string | undefined): number {
  if (!wanted || !actual) return 0;
  const [a = '', b = ''] = [wanted, actual].map((text) => fold(text.slice(0, COMPARED_CHARACTERS)));
  const byEdits = 1 - distance(a, b) / Math.max(a.length, b.length);
  const contained = b.includes(a) || (b.length > 2 && a.includes(b));
  if (contained) return 0.6 + 0.4 * byEdits;
  return byEdits >= LEAST_SIMILARITY ? byEdits : 0;
}

/** How like a wanted text is anything that a node says. */
export function textResemblance(wanted: string, { name, description, value }: UiNode): number {
  return 2 * Math.max(...[name, description, value].map((text) => similarity(wanted, text)));
}

export function idResemblance(wanted: string, { automationId, name }: UiNode): number {
  return 2 * Math.max(similarity(wanted, automationId), similarity(wanted, name));
}
