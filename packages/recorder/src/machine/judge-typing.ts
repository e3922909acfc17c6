import { flatten, fold, type KeyStroke, UNKNOWN_CHARACTER } from '@terminator-kit/accessibility';
import { type Element, isBlank } from '@terminator-kit/desktop';
import {
  afterwards,
  closest,
  differ,
  effectOf,
  fieldsIn,
  focusIn,
  isAddressBar,
  isField,
  isSecret,
  newSetting,
  newState,
  windowIn,
  windowOf,
} from './controls.ts';
import { type Deed, type Gesture, isSettled } from './gestures.ts';
import type { Outcome } from './outcomes.ts';
import { printsOf } from './prints.ts';
import { enters, onlyMoves, selects, textsAfter, withoutCorrections, wordsIn } from './typed-text.ts';

type Typing = Gesture<Extract<Deed, { kind: 'typing' }>>;

const WITHHELD = 'What was typed did not show and may be a password, so it is a secret variable.';
const GUESSED = 'The field was not read before the next input changed it, so check the text.';
const UNTYPABLE = 'A character that was composed from several keys is left out.';

/** `expected` is where the input before it should have left the focus. */
export function judgeTyping(gesture: Typing, expected: Element | undefined): Outcome[] {
  const window = windowOf(gesture);
  if (!window) return [];
  const { focus, proven } = destinationOf(gesture, window, expected);
  if (!focus || !isField(focus)) return outsideFields(gesture, window, proven ? focus : undefined);
  const fields = passedThrough(gesture, window, focus);
  const outcomes = fields.flatMap((field) => inField(gesture, field, window, proven, fields.length > 1));
  const { strokes } = gesture.deed;
  const selecting = strokes.slice(strokes.findLastIndex((stroke) => !selects(stroke)) + 1);
  if (selecting.length > 0)
    outcomes.push({ kind: 'keys', element: focus, strokes: selecting, prepares: 'selection' });
  return outcomes;
}

/** Where the keys went, as it was before them. */
export function destinationOf(
  gesture: Typing,
  window: Element,
  expected: Element | undefined,
): { focus?: Element; proven: boolean } {
  const { before, own, previous, deed } = gesture;
  const earlier = (element: Element | undefined): Element | undefined => {
    const node = element && window.app.byRef(element.node.ref);
    return node ? window.app.element(node) : element;
  };
  // A window that was first read after the keys began may already hold them.
  const isLate = window.app !== before?.app;
  if (!isLate && isSettled(before, previous?.end)) {
    const [was, now] = [before, own].map((reading) => focusIn(reading, gesture));
    // Some windows send typing to a search field, wherever the focus was.
    return { focus: was && isField(was) ? was : now && isField(now) ? earlier(now) : was, proven: true };
  }
  const during = earlier(focusIn(own, gesture));
  if (during && isSettled(own, previous?.end)) return { focus: during, proven: true };
  const words = wordsIn(deed.strokes);
  const filled = fieldsIn(window).filter(({ node }) => {
    const value = afterwards(gesture, node)?.value;
    return (
      (isLate || value !== node.value) && words.length > 0 && words.every((word) => value?.includes(word))
    );
  });
  const known = [expected, during].find((one) => filled.some(({ node }) => node.ref === one?.node.ref));
  if (known) return { focus: earlier(known), proven: true };
  if (expected && isSecret(expected.node)) return { focus: earlier(expected), proven: false };
  if (filled.length === 1) return { focus: filled[0], proven: true };
  return {
    focus: earlier(expected) ?? during ?? focusIn(isLate ? gesture.early : before, gesture),
    proven: false,
  };
}

/** A full field may hand the focus on by itself, as the boxes of a date or a code do. */
function passedThrough(gesture: Typing, window: Element, first: Element): Element[] {
  const last = focusIn(gesture.own, gesture)?.node.ref;
  if (last === undefined || last === first.node.ref) return [first];
  const fields = fieldsIn(window);
  const [from, to] = [first.node.ref, last].map((ref) => fields.findIndex(({ node }) => node.ref === ref));
  return from !== undefined && to !== undefined && from >= 0 && to > from
    ? fields.slice(from, to + 1)
    : [first];
}

function inField(
  gesture: Typing,
  element: Element,
  window: Element,
  proven: boolean,
  shared: boolean,
): Outcome[] {
  const { deed, own, end, next, previous } = gesture;
  const { node } = element;
  const [seen, now] = [own?.app.byRef(node.ref), afterwards(gesture, node)];
  const typed = deed.strokes.some(enters);
  if ([node, seen, now].some((one) => one && isSecret(one)))
    return typed ? [{ kind: 'secret', element, prints: printsOf(wordsIn(deed.strokes)) }] : [];
  if (deed.strokes.every(onlyMoves)) return [];
  const was = node.value ?? '';
  const text = (value: string, warning?: string): Outcome[] =>
    value === was && !warning && (!typed || isSettled(own, end) || !next)
      ? []
      : [{ kind: 'text', element, was, value, warning }];
  if (shared) return text(now?.value ?? was);

  // Tab and a new dialog select a field's text, and a click does not.
  const clicked =
    previous?.deed.kind === 'click' &&
    previous.deed.count === 1 &&
    previous.window.handle === gesture.window.handle;
  const replaces = !clicked || isAddressBar(element);
  const ways = [replaces, !replaces].map((allSelected) => textsAfter(was, allSelected, deed.strokes));
  const ends = ways.map((texts) => texts[deed.strokes.length - 1]);
  const mayAlter = gesture.overtaken.some(mayChangeText);
  if (now?.value !== undefined && ends.includes(now.value) && (now.value !== '' || !mayAlter))
    return [{ kind: 'text', element, was, value: now.value }];
  if (seen?.value !== undefined && isSettled(own, end)) return text(seen.value);
  if (now?.value !== undefined && !mayAlter && (proven || now.value !== was)) return text(now.value);

  const took = seen?.value !== undefined && seen.value !== was;
  // Keys that left no trace went elsewhere, as to a prompt of the system's that holds the keyboard.
  if (!mayAlter || (!took && typed && isSettled(own, deed.times[deed.strokes.findIndex(enters)])))
    return took ? text(seen.value ?? '') : [];

  // The next input has emptied the field or closed its window, so only the keys can tell the rest.
  const stayed = took && focusIn(own, gesture)?.node.ref === node.ref;
  const mayHide = node.mayHideText === true || fieldsIn(window).some((field) => isSecret(field.node));
  if (typed && mayHide && !stayed && (!proven || node.mayHideText))
    return [{ kind: 'secret', element, warning: WITHHELD }];
  const followed = took ? ways.findIndex((texts) => texts.includes(seen.value ?? '')) : -1;
  const wasKnown =
    window.app === gesture.before?.app && !gesture.unread.some((earlier) => earlier.deed.kind === 'typing');
  const sure =
    followed >= 0 ? ends[followed] : !took && wasKnown && ends[0] === ends[1] ? ends[0] : undefined;
  if (sure !== undefined) return [{ kind: 'text', element, was, value: sure }];
  const holdsThem = typed && wordsIn(deed.strokes).every((word) => now?.value?.includes(word));
  const guess = (holdsThem ? now?.value : ends[0]) ?? now?.value ?? was;
  if (!took) return typed || guess !== was || !wasKnown ? text(guess, GUESSED) : [];
  // Midway, an address bar may read as the suggestion that it offers.
  if (isAddressBar(element) && ends[0] !== undefined) return text(ends[0], GUESSED);
  const rest = deed.strokes.filter((_, at) => (deed.times[at] ?? 0) > (own?.from ?? 0));
  if (rest.length === 0) return text(seen.value ?? '');
  return text(textsAfter(seen.value ?? '', false, rest).at(-1) ?? seen.value ?? '', GUESSED);
}

/** Tab leaves a field as it is, and so does what is typed into the next ones. */
function mayChangeText(deed: Deed, at: number, all: Deed[]): boolean {
  if (deed.kind === 'typing') return at === 0 || !isTab(all[at - 1]);
  return !isTab(deed);
}

const isTab = (deed?: Deed): boolean =>
  deed?.kind === 'key' &&
  'key' in deed.stroke &&
  deed.stroke.key === 'Tab' &&
  deed.stroke.modifiers.length === 0;

function outsideFields(gesture: Typing, window: Element, focus: Element | undefined): Outcome[] {
  const { strokes } = gesture.deed;
  if (focus) {
    const setting = newSetting(gesture, focus) ?? newState(gesture, focus) ?? chosenByArrows(gesture);
    if (setting) return [setting];
  }
  if (!isHarmless(gesture, window, focus)) return withheld(strokes, window);
  const kept = withoutCorrections(strokes);
  const known = kept.filter((stroke) => !isUnknown(stroke));
  const warning = known.length < kept.length ? UNTYPABLE : undefined;
  const opens = focus && closest(focus, ({ role }) => role === 'ComboBox') ? 'list' : undefined;
  return known.length > 0
    ? [
        {
          kind: 'keys',
          element: window,
          strokes: known,
          cell: focus?.node.cell && focus.node.name,
          effect: effectOf(gesture),
          warning,
          opens,
        },
      ]
    : [];
}

/** The keys that select or erase a field's old text are kept, or a replay would add to it. */
function withheld(strokes: readonly KeyStroke[], element: Element): Outcome[] {
  const lead = strokes.slice(0, Math.max(0, strokes.findIndex(enters)));
  // OCR may read the text back where the window shows it.
  const prints = isBlank(element.node) ? printsOf(wordsIn(strokes)) : undefined;
  const secret: Outcome = { kind: 'secret', element, prints, warning: WITHHELD };
  return lead.length > 0 ? [{ kind: 'keys', element, strokes: lead }, secret] : [secret];
}

const isUnknown = (stroke: KeyStroke): boolean =>
  'character' in stroke && stroke.character === UNKNOWN_CHARACTER;

/** The arrow keys move through a group of radio buttons, and choose as they go. */
export function chosenByArrows(gesture: Gesture): Outcome | undefined {
  const now = focusIn(gesture.own, gesture)?.node;
  const node = now?.role === 'RadioButton' ? gesture.before?.app.byRef(now.ref) : undefined;
  return node && gesture.before && newState(gesture, gesture.before.app.element(node));
}

/** Text outside a field is kept only where it plainly is no password: it shows, or it worked controls. */
function isHarmless(gesture: Typing, window: Element, focus: Element | undefined): boolean {
  const { before, own, after, deed } = gesture;
  const words = wordsIn(deed.strokes);
  if (words.length === 0) return true;
  if (isBlank(window.node)) return false;
  const [earlier = '', ...later] = [window, own, after].map((view) =>
    fold(
      (view?.app.nodes ?? [])
        .flatMap(({ visible, name, value = '' }) => (visible ? [name, value] : []))
        .join(' '),
    ),
  );
  const shows = (word: string): boolean =>
    later.some((text) => text.split(word).length > earlier.split(word).length);
  // What a terminal prints after Enter says nothing of whether it echoed.
  if (flatten(window.node).some(({ terminal }) => terminal) && (!own || later[0] === earlier)) return false;
  if (words.flatMap((word) => fold(word).match(/\S+/g) ?? []).every(shows)) return true;
  const windows = [window, windowIn(own, gesture), windowIn(after, gesture)];
  const mayTakeOne = windows.some(
    (one) =>
      one &&
      flatten(one.node).some((node) => node.visible && (node.terminal || node.mayHideText || isSecret(node))),
  );
  if (mayTakeOne && (!focus || focus.node.terminal)) return false;
  return words.join('').length === 1 || (!mayTakeOne && differ(before?.app, (own ?? after)?.app));
}
