import type { Element } from '@terminator-kit/desktop';
import { continuesEdit, type Draft, draftIn, entryEndingEdit, opensEdit } from './cell-edits.ts';
import type { Outcome } from './outcomes.ts';
import type { Print } from './prints.ts';
import { type Editing, editingAfter, entryEndedBy } from './sheet-entries.ts';

/** How far back among the fields of a form a correction is looked for. */
export const FARTHEST_CORRECTION = 50;
const MOST_PRINTS = 20;
const SETTINGS: readonly Outcome['kind'][] = ['text', 'secret', 'option', 'number', 'state'];
const ADDRESS = /^(?:[a-z][\w+.-]*:\S+|[\w-]+(?:\.[\w-]+)+(?:[:/]\S*)?)$/i;

/**
 * The steps so far, last first. It is never changed, so a draft can be built on it and thrown away. It keeps what
 * was made of each outcome, and not the readings behind it.
 */
export interface Script<Step> extends Pick<Outcome, 'prepares' | 'opens' | 'warning'> {
  step: Step;
  /** Absent for a step that is no outcome, such as the opening of an application. */
  kind?: Outcome['kind'];
  ref?: string;
  text?: { was: string; value: string };
  /** A drop-down that it opened, as it was while closed. */
  opened?: Element;
  prints?: Print[];
  editing?: Editing;
  /** While a cell is edited in place: the steps that its entry will follow, in the place of those since. */
  edit?: { base: Script<Step> | undefined; draft?: Draft };
  length: number;
  earlier: Script<Step> | undefined;
  /** For a step that prepares: the last that does not, and the last that does more than move the focus. */
  firm?: Script<Step>;
  unfocused?: Script<Step>;
}

type Entry<Step> = Omit<Script<Step>, 'length' | 'earlier'>;

export function withEntry<Step>(earlier: Script<Step> | undefined, entry: Entry<Step>): Script<Step> {
  return {
    ...entry,
    earlier,
    length: (earlier?.length ?? 0) + 1,
    firm: firmPart(earlier),
    unfocused: withoutFocusing(earlier),
  };
}

/** Less the steps at its end that prepare for something that has not come. */
export function firmPart<Step>(script: Script<Step> | undefined): Script<Step> | undefined {
  return script?.prepares ? script.firm : script;
}

function withoutFocusing<Step>(script: Script<Step> | undefined): Script<Step> | undefined {
  return script?.prepares === 'focus' ? script.unfocused : script;
}

export function stepsOf<Step>(script: Script<Step> | undefined): Step[] {
  const steps: Step[] = [];
  for (let entry = firmPart(script); entry; entry = entry.earlier) steps.push(entry.step);
  return steps.reverse();
}

/** Adds an outcome, and takes out the steps that it makes needless. */
export function withOutcome<Step>(
  script: Script<Step> | undefined,
  outcome: Outcome,
  make: (outcome: Outcome) => Step,
): Script<Step> | undefined {
  const { kind, element, prepares, opens } = outcome;
  const { ref } = element.node;
  const edit = editAfter(script, outcome);
  const add = (earlier: Script<Step> | undefined, final = outcome): Script<Step> => {
    const text = final.kind === 'text' ? { was: final.was, value: final.value } : undefined;
    return withEntry(earlier, {
      step: make(final),
      kind: final.kind,
      ref,
      text,
      prints: final.kind === 'secret' ? final.prints : undefined,
      opened: opens === 'list' ? element : undefined,
      editing: editingAfter(final, script?.editing?.isOpen),
      edit,
      prepares: final.kind === 'entry' ? undefined : prepares,
      warning: final.warning,
      opens,
    });
  };
  const isWindow = element.node === element.window.node;
  if (outcome.dismisses && script?.opens) return withoutOpenings(script);
  if (outcome.kind === 'click' && outcome.double && script?.kind === 'click' && script.ref === ref)
    return add(script.earlier);
  const { entry, rest, base: beforeEntry } = (edit ? undefined : endedEntry(script, outcome)) ?? {};
  if (entry) return rest ? withOutcome(add(beforeEntry, entry), rest, make) : add(beforeEntry, entry);
  if (outcome.kind === 'menu') return add(outcome.fromBar ? closed(script, ['menu']) : script);
  // These go to whatever has the focus.
  if ((isWindow && (kind === 'keys' || kind === 'secret')) || opens === 'menu') return add(script);
  if (outcome.navigates && script?.ref === ref && script.text && ADDRESS.test(script.text.value))
    return add(firmPart(script.earlier), {
      kind: 'address',
      element,
      value: script.text.value,
      warning: script.warning,
    });
  if (!SETTINGS.includes(kind)) return add(withoutFocusing(script));

  const base = firmPart(kind === 'state' ? script : closed(firmPart(script), ['list']));
  const later: Script<Step>[] = [];
  let old = base;
  // Only among fields of text can a correction take its first step's place: a check box may have shown the next field.
  const isTyped = (one?: Outcome['kind']): boolean => one === 'text' || one === 'secret';
  while (old && old.ref !== ref && isTyped(kind) && isTyped(old.kind) && later.length < FARTHEST_CORRECTION) {
    later.push(old);
    old = old.earlier;
  }
  if (!old?.kind || old.ref !== ref || !SETTINGS.includes(old.kind))
    return add(base, script?.opened?.node.ref === ref ? { ...outcome, element: script.opened } : outcome);
  const whole = merged(old, outcome);
  return later.reduceRight<Script<Step>>(
    (earlier, entry) => withEntry(earlier, entry),
    add(old.earlier, whole),
  );
}

function editAfter<Step>(script: Script<Step> | undefined, outcome: Outcome): Script<Step>['edit'] {
  const draft = draftIn(outcome.later) ?? draftIn(outcome.element.app) ?? script?.edit?.draft;
  if (script?.edit) return continuesEdit(outcome, draft) ? { ...script.edit, draft } : undefined;
  // The first click of a double one has been taken for a step already, and stays as the one that chooses the cell.
  return script?.editing?.isOpen || script?.opens || !opensEdit(outcome)
    ? undefined
    : { base: script, draft };
}

/** The entry in a sheet that an outcome ends, and the steps that come before it. */
function endedEntry<Step>(
  script: Script<Step> | undefined,
  outcome: Outcome,
): { entry?: Outcome; rest?: Outcome; base?: Script<Step> } | undefined {
  if (script?.edit) return { ...entryEndingEdit(outcome, script.edit.draft), base: script.edit.base };
  // Keys that follow the opening of a menu are for the menu.
  const typed = script?.earlier?.opens ? undefined : script?.editing?.typed;
  return typed && { ...entryEndedBy(outcome, typed), base: script?.earlier };
}

function merged({ kind, text, prints = [] }: Script<unknown>, outcome: Outcome): Outcome {
  // A field that has once held a secret may only be showing it now.
  if (kind !== 'secret') return outcome.kind === 'text' && text ? { ...outcome, was: text.was } : outcome;
  const more = (outcome.kind === 'secret' && outcome.prints) || [];
  return {
    kind,
    element: outcome.element,
    warning: outcome.warning,
    prints: [...prints, ...more].slice(-MOST_PRINTS),
  };
}

/** Less the opening of a menu or list in which nothing has been chosen yet. */
export function withoutOpenings<Step>(script: Script<Step> | undefined): Script<Step> | undefined {
  return closed(script, ['menu', 'list', 'context']);
}

function closed<Step>(script: Script<Step> | undefined, kinds: Outcome['opens'][]): Script<Step> | undefined {
  let rest = script;
  while (rest?.opens && kinds.includes(rest.opens)) rest = rest.earlier;
  return rest;
}
