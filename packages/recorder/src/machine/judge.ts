import { flatten, type KeyStroke } from '@terminator-kit/accessibility';
import type { Element } from '@terminator-kit/desktop';
import {
  closest,
  differ,
  effectOf,
  focusIn,
  isAddressBar,
  isField,
  newSetting,
  newText,
  windowOf,
} from './controls.ts';
import { type Gesture, isFresh, isSettled, isShortcut } from './gestures.ts';
import { worded } from './hit.ts';
import { judgeClick, targetOf } from './judge-pointer.ts';
import { chosenByArrows, destinationOf, judgeTyping } from './judge-typing.ts';
import type { Outcome } from './outcomes.ts';

const STEPPING_KEYS = ['Up', 'Down', 'PageUp', 'PageDown'];

export interface Verdict {
  outcomes: Outcome[];
  /** Where the focus should be afterwards, for input that comes before a reading shows it. */
  focus?: Element;
}

/** What a gesture brought about. `expected` is the last verdict's `focus`. */
export function judge(seen: Gesture, expected: Element | undefined): Verdict {
  const gesture = withKnown(seen, expected);
  const { deed } = gesture;
  const window = windowOf(gesture);
  const within = expected?.window.node.ref === window?.node.ref ? expected : undefined;
  if (deed.kind === 'typing') {
    const typing = { ...gesture, deed };
    return {
      outcomes: judgeTyping(typing, within),
      focus: window && destinationOf(typing, window, within).focus,
    };
  }
  if (deed.kind === 'key') return window ? judgeKey(gesture, deed.stroke, window, within) : { outcomes: [] };
  const hit = targetOf(gesture);
  if (deed.kind === 'click')
    return { outcomes: judgeClick({ ...gesture, deed }), focus: hit?.node.focusable ? hit : undefined };
  if (deed.kind === 'mark') {
    // The person has seen the effect of the last input, which the reading before the key may not show yet.
    const meant =
      (isSettled(gesture.before, gesture.previous?.end)
        ? undefined
        : targetOf({ ...gesture, before: gesture.own })) ?? hit;
    return {
      outcomes: meant ? [{ kind: 'expect', element: worded(meant), pointer: meant.at }] : [],
      focus: expected,
    };
  }
  const setting = hit && newSetting(gesture, hit);
  const scroll: Outcome[] = hit ? [{ ...deed, kind: 'scroll', element: hit }] : [];
  return { outcomes: setting ? [setting] : scroll, focus: expected };
}

/** Keys may follow a click on a field that came too lately for the reading before them. */
function withKnown(gesture: Gesture, field: Element | undefined): Gesture {
  const { before, deed } = gesture;
  const isKeys = deed.kind === 'typing' || deed.kind === 'key';
  if (
    !isKeys ||
    !before ||
    !field ||
    field.app.owner.pid !== gesture.pid ||
    field.app.readAt <= before.app.readAt
  )
    return gesture;
  return { ...gesture, before: { ...before, app: field.app } };
}

function judgeKey(
  gesture: Gesture,
  stroke: KeyStroke,
  window: Element,
  expected: Element | undefined,
): Verdict {
  const { before, own, previous } = gesture;
  const seen = focusIn(before, gesture);
  const typedOn = previous?.deed.kind === 'typing' && seen?.node.ref === expected?.node.ref;
  const isKnown =
    isSettled(before, previous?.end) ||
    typedOn ||
    (isFresh(gesture) && seen?.node.ref === expected?.node.ref);
  const guess = expected && window.app.byRef(expected.node.ref);
  const focus = isKnown ? seen : guess && window.app.element(guess);
  const loose: Outcome = { kind: 'keys', element: window, strokes: [stroke], effect: effectOf(gesture) };
  if (!('key' in stroke) || isShortcut(stroke)) return { outcomes: [loose] };
  const { key } = stroke;
  const field = focus && isField(focus) ? focus : undefined;

  if (key === 'Tab') {
    const typed = field?.node.multiLine ? newText(gesture, field) : undefined;
    if (typed && focusIn(own, gesture)?.node.ref === field?.node.ref) return { outcomes: [typed], focus };
    // Leaving a field may check it, or work something out from it.
    const commits = isSettled(before, previous?.end) && differ(before?.app, own?.app, focus?.node);
    const outcome: Outcome = commits
      ? { ...loose, element: field ?? window }
      : { ...loose, effect: undefined, prepares: 'focus' };
    return { outcomes: [outcome], focus: focus && neighbour(focus, stroke.modifiers.length > 0 ? -1 : 1) };
  }
  if (key === 'Escape') return { outcomes: [{ ...loose, dismisses: true }] };
  const steps = STEPPING_KEYS.includes(key);
  // Only a field is sure to have taken the focus that a click offered it.
  if (!focus || (!isKnown && !field) || (!steps && key !== 'Enter')) return { outcomes: [loose] };
  const set = field && !steps ? undefined : newSetting(gesture, focus);
  if (set) return { outcomes: [set], focus };
  if (!field && closest(focus, ({ role }) => role === 'ComboBox'))
    return { outcomes: [{ ...loose, opens: 'list' }], focus };
  if (steps) {
    const moved: Outcome = field?.node.multiLine ? { ...loose, effect: undefined, prepares: 'focus' } : loose;
    return {
      outcomes: [
        chosenByArrows(gesture) ?? (field?.node.multiLine ? moved : (newText(gesture, field) ?? moved)),
      ],
      focus: field,
    };
  }
  // Enter need not press the button that has the focus: in a calculator it gives the result.
  if (!field) return { outcomes: [loose] };
  const longer = field.node.multiLine ? newText(gesture, field) : undefined;
  if (longer?.kind === 'text' && longer.value.includes('\n')) return { outcomes: [longer], focus };
  const navigates = isAddressBar(field);
  return { outcomes: [{ ...loose, element: field, navigates }], focus };
}

/** The order of the tree is mostly the order of Tab. */
function neighbour({ node, window, app }: Element, step: number): Element | undefined {
  const stops = flatten(window.node).filter(
    ({ focusable, visible, enabled }) => focusable && visible && enabled,
  );
  const next = stops.includes(node) ? stops[stops.indexOf(node) + step] : undefined;
  return next && app.element(next);
}
