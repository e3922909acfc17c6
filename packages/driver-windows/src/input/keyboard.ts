import type { KeyStroke, Modifier, NamedKey } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { WIN, win } from '@terminator-kit/win32';
import { requireReachable } from '../session/elevation.ts';
import { requireInputDesktop } from '../session/input-desktop.ts';
import { classNameOf, creatorOf } from '../windows/facts.ts';
import { answersMessages } from '../windows/messages.ts';
import { keyEvent, sendEvents } from './events.ts';
import { isCapsLockOn } from './held.ts';

const KEYS: Record<Exclude<NamedKey, `F${number}`>, number> = {
  Ctrl: WIN.VK_LCONTROL,
  Alt: WIN.VK_LMENU,
  Shift: WIN.VK_LSHIFT,
  Win: WIN.VK_LWIN,
  RCtrl: WIN.VK_RCONTROL,
  RAlt: WIN.VK_RMENU,
  RShift: WIN.VK_RSHIFT,
  RWin: WIN.VK_RWIN,
  Enter: WIN.VK_RETURN,
  Tab: WIN.VK_TAB,
  Escape: WIN.VK_ESCAPE,
  Backspace: WIN.VK_BACK,
  Delete: WIN.VK_DELETE,
  Insert: WIN.VK_INSERT,
  Home: WIN.VK_HOME,
  End: WIN.VK_END,
  PageUp: WIN.VK_PRIOR,
  PageDown: WIN.VK_NEXT,
  Left: WIN.VK_LEFT,
  Right: WIN.VK_RIGHT,
  Up: WIN.VK_UP,
  Down: WIN.VK_DOWN,
  CapsLock: WIN.VK_CAPITAL,
  Pause: WIN.VK_PAUSE,
  PrintScreen: WIN.VK_SNAPSHOT,
};

/** Without the extended flag these are their twins on the number pad or on the left. */
const EXTENDED = (
  [
    'RCtrl',
    'RAlt',
    'Win',
    'RWin',
    'Insert',
    'Delete',
    'Home',
    'End',
    'PageUp',
    'PageDown',
    'Left',
    'Right',
    'Up',
    'Down',
    'PrintScreen',
  ] as const
).map((key) => KEYS[key]);

/** The bits of `VkKeyScanEx`'s upper byte, lowest first. */
const SHIFT_STATES: readonly Modifier[] = ['Shift', 'Ctrl', 'Alt'];

/**
 * A character that is sent while the last is still being handled can take that one's place, and no message tells
 * when it is safe. Windows 11's Notepad needs 20 ms, and more at the end of a word, whose spelling it checks.
 */
const GAPS_MS = { usual: { character: 10, word: 20 }, Notepad: { character: 35, word: 120 } };

let nextKeyAt = 0;

/** Each stroke is pressed and released in one call, after `first`, so that no key can be left down. */
export async function sendKeys(
  strokes: readonly KeyStroke[],
  first: () => Buffer[],
  progress: Progress,
): Promise<void> {
  requireInputDesktop();
  const layout = win.GetKeyboardLayout(win.GetWindowThreadProcessId(win.GetForegroundWindow(), null));
  const batches = strokes.map((stroke) => eventsOf(stroke, layout, strokes.length === 1 && !isCapsLockOn()));
  let checked = 0;
  for (const [at, events] of batches.entries()) {
    while (performance.now() < nextKeyAt) await progress.sleep(nextKeyAt - performance.now());
    progress.throwIfEnded();
    const window = win.GetForegroundWindow();
    if (window !== checked) requireReachable(creatorOf((checked = window)));
    sendEvents([...first(), ...events]);
    await progress.race(answersMessages(window));
    nextKeyAt = performance.now() + gapAfter(strokes[at] as KeyStroke, window);
  }
}

/** The events that press those modifiers, and the events that release them. */
export function modifierEvents(modifiers: readonly Modifier[]): [down: Buffer[], up: Buffer[]] {
  const events = chord(
    modifiers.map((modifier) => KEYS[modifier]),
    win.GetKeyboardLayout(0),
  );
  return [events.slice(0, events.length / 2), events.slice(events.length / 2)];
}

function gapAfter(stroke: KeyStroke, window: number): number {
  const gaps = classNameOf(window) === 'Notepad' ? GAPS_MS.Notepad : GAPS_MS.usual;
  const endsWord =
    'key' in stroke ? ['Enter', 'Tab'].includes(stroke.key) : /[\s\p{P}]/u.test(stroke.character);
  return endsWord ? gaps.word : gaps.character;
}

/** Text goes as Unicode, which no layout, Caps Lock or input method changes. A lone key or a shortcut is a real key. */
function eventsOf(stroke: KeyStroke, layout: number, alone: boolean): Buffer[] {
  const held = stroke.modifiers.map((modifier) => KEYS[modifier]);
  if ('key' in stroke) return chord([...held, virtualKeyOf(stroke.key)], layout);
  const { character } = stroke;
  if (held.length === 0 && !(alone && /^[a-z\d ]$/.test(character))) return unicode(character);
  const keys = keysFor(character, layout);
  if (keys) return chord([...held, ...keys], layout);
  if (held.length === 0) return unicode(character);
  // A layout with no Latin letters still has their keys, whose codes are the capitals'.
  if (/^[a-z\d]$/i.test(character)) return chord([...held, character.toUpperCase().charCodeAt(0)], layout);
  throw new AutomationError(
    'InvalidArgument',
    `The keyboard layout has no key for "${character}" to press with ${stroke.modifiers.join('+')}`,
  );
}

function virtualKeyOf(key: NamedKey): number {
  return key in KEYS ? KEYS[key as keyof typeof KEYS] : WIN.VK_F1 + Number(key.slice(1)) - 1;
}

export function keyNamedBy(virtualKey: number): NamedKey | undefined {
  if (virtualKey >= WIN.VK_F1 && virtualKey < WIN.VK_F1 + 24) return `F${virtualKey - WIN.VK_F1 + 1}`;
  return Object.entries(KEYS).find(([, code]) => code === virtualKey)?.[0] as NamedKey | undefined;
}

function keysFor(character: string, layout: number): number[] | undefined {
  const found = character.length === 1 ? win.VkKeyScanExW(character.charCodeAt(0), layout) : -1;
  if (found === -1) return undefined;
  const modifiers = SHIFT_STATES.filter((_, bit) => (found >> (8 + bit)) & 1);
  return [...modifiers.map((modifier) => KEYS[modifier]), found & 0xff];
}

function chord(keys: readonly number[], layout: number): Buffer[] {
  const event = (key: number, flags: number): Buffer =>
    keyEvent(
      key,
      win.MapVirtualKeyExW(key, WIN.MAPVK_VK_TO_VSC, layout),
      flags | (EXTENDED.includes(key) ? WIN.KEYEVENTF_EXTENDEDKEY : 0),
    );
  const distinct = [...new Set(keys)];
  return [
    ...distinct.map((key) => event(key, 0)),
    ...distinct.toReversed().map((key) => event(key, WIN.KEYEVENTF_KEYUP)),
  ];
}

function unicode(character: string): Buffer[] {
  return character
    .split('')
    .flatMap((unit) =>
      [0, WIN.KEYEVENTF_KEYUP].map((flags) => keyEvent(0, unit.charCodeAt(0), WIN.KEYEVENTF_UNICODE | flags)),
    );
}
