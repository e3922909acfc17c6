import type { Difference } from '@terminator-kit/report/comparison';
import { align } from './align.ts';
import type { Control } from './run-account.ts';

/** Each state, and the word for a control that is not in it. */
const OPPOSITES: Record<string, string> = {
  disabled: 'enabled',
  checked: 'unchecked',
  expanded: 'collapsed',
};

/** `key` is the same for the same part of the same control of the base, whichever run it is compared with. */
interface Keyed {
  key: string;
  difference: Difference;
}

/** What differs between two screens, apart from what also differs in `again`, a second run of the base. */
export function screenDifferences(
  base: Control[],
  work: Control[],
  again: Control[] = base,
): { differences: Difference[]; leftOut: Difference[] } {
  const restless = new Map(keyedDifferences(base, again).map(({ key, difference }) => [key, difference]));
  const sorted = { differences: [] as Difference[], leftOut: [] as Difference[] };
  for (const { key, difference } of keyedDifferences(base, work)) {
    const byItself = restless.get(key);
    sorted[byItself && explains(byItself, difference) ? 'leftOut' : 'differences'].push(difference);
  }
  return sorted;
}

function keyedDifferences(base: Control[], other: Control[]): Keyed[] {
  const found: Keyed[] = [];
  let [position, additions] = [0, 0];
  for (const [was, now] of align(base, other, [({ role, name }) => `${role} ${name}`, ({ role }) => role])) {
    [position, additions] = was ? [position + 1, 0] : [position, additions + 1];
    const { role, name } = (was ?? now) as Control;
    const note = (part: string, what: Difference['what'], before?: string, after?: string): void =>
      void found.push({
        key: `${position} ${part}`,
        difference: { what, role, name, base: before, work: after, baseBox: was?.box, workBox: now?.box },
      });
    if (was && now && was.role === now.role) {
      if (was.name !== now.name) note('name', 'name', was.name, now.name);
      if (was.value !== now.value) note('value', 'value', was.value, now.value);
      for (const state of new Set([...was.states, ...now.states])) {
        const [before, after] = [was, now].map(({ states }) =>
          states.includes(state) ? state : (OPPOSITES[state] ?? `not ${state}`),
        );
        if (before !== after) note(state, 'state', before, after);
      }
      continue;
    }
    if (was) note('removed', 'removed', was.value);
    if (now)
      found.push({
        key: `${position} added ${additions} ${now.role}`,
        difference: { what: 'added', role: now.role, name: now.name, work: now.value, workBox: now.box },
      });
  }
  return found;
}

/** Where only the numbers in a text change by themselves, as in "Saved 3 rows at 10:41", its other words still count. */
function explains(byItself: Difference, { what, base, work }: Difference): boolean {
  if (what !== 'name' && what !== 'value') return true;
  const [first = [], second = [], changed = []] = [base, byItself.work, work].map((text = '') =>
    text.trim().split(/\s+/),
  );
  const moves = (word: string, at: number): boolean => word !== second[at];
  const onlyNumbersMove =
    first.length === second.length &&
    first.every((word, at) => !moves(word, at) || /\p{N}/u.test(word + second[at]));
  if (!onlyNumbersMove) return true;
  return (
    changed.length === first.length && first.every((word, at) => moves(word, at) || word === changed[at])
  );
}
