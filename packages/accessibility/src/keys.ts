import { AutomationError, didYouMean } from '@terminator-kit/core';
import type { KeyStroke, Modifier, NamedKey } from './input-port.ts';

type Key = { key: NamedKey } | { character: string };

const MODIFIER_NAMES: [Modifier, Modifier, string[]][] = [
  ['Ctrl', 'RCtrl', ['Ctrl', 'Control']],
  ['Alt', 'RAlt', ['Alt', 'Menu', 'Option']],
  ['Shift', 'RShift', ['Shift']],
  ['Win', 'RWin', ['Win', 'Windows', 'Super', 'Meta', 'Cmd', 'Command']],
];

/** The modifier that goes by that name, in any case. */
export function modifierNamed(name: string): Modifier | undefined {
  const isIt = (known: string): boolean => known.toLowerCase() === name.toLowerCase();
  return MODIFIER_NAMES.find(([, , names]) => names.some(isIt))?.[0];
}

const OTHER_NAMES: [NamedKey, ...string[]][] = [
  ['Enter', 'Return'],
  ['Tab'],
  ['Escape', 'Esc'],
  ['Backspace', 'Back'],
  ['Delete', 'Del'],
  ['Insert', 'Ins'],
  ['Home'],
  ['End'],
  ['PageUp', 'Page_Up', 'PgUp', 'Prior'],
  ['PageDown', 'Page_Down', 'PgDn', 'Next'],
  ['Left', 'ArrowLeft'],
  ['Right', 'ArrowRight'],
  ['Up', 'ArrowUp'],
  ['Down', 'ArrowDown'],
  ['CapsLock', 'Capital'],
  ['Pause'],
  ['PrintScreen', 'Print'],
  ...Array.from({ length: 24 }, (_, index): [NamedKey] => [`F${index + 1}`]),
];

const NAMES: [string, Key][] = [
  ...MODIFIER_NAMES.flatMap(([left, right, names]) =>
    names.flatMap((name): [string, Key][] => [
      [name, { key: left }],
      [`L${name}`, { key: left }],
      [`R${name}`, { key: right }],
    ]),
  ),
  ...OTHER_NAMES.flatMap((names) => names.map((name): [string, Key] => [name, { key: names[0] }])),
  ['Space', { character: ' ' }],
];

const KEYS = new Map(NAMES.map(([name, key]) => [name.toLowerCase(), key]));
const MODIFIERS = new Set<NamedKey>(MODIFIER_NAMES.flatMap(([left, right]) => [left, right]));
const SYNTAX_HINT =
  'Write keys as Enter, Ctrl+Shift+P or {Ctrl}a{Delete}, with {{} for a literal brace. For plain text, use type_into_element.';

export function plainKey(key: NamedKey): KeyStroke {
  return { key, modifiers: [] };
}

/** The strokes that type `text` as it stands. Line breaks and tabs become their keys. */
export function textToStrokes(text: string): KeyStroke[] {
  return [...text.replace(/\r\n?/g, '\n')].map((character) => strokeOf(characterKey(character), []));
}

/** Reads one key (`Tab`), a chord (`Ctrl+Shift+P`), or text with keys in braces (`{Ctrl}a`, `{Shift}(ab)`). */
export function parseKeys(text: string): KeyStroke[] {
  if (text === '') throw invalid('No key was given');
  return text.includes('{') && !/^(\w+\+)*\{$/.test(text)
    ? parseBraced(text.replace(/\r\n?/g, '\n'))
    : [parseChord(text)];
}

function parseChord(text: string): KeyStroke {
  if ([...text].length === 1) return strokeOf(characterKey(text), []);
  // A plus sign in last place is the key itself, as in Ctrl++.
  const names = text
    .trim()
    .split(/\+(?!\s*$)/)
    .map((name) => name.trim());
  const last = names.pop() ?? '';
  const modifiers = names.map((name) => {
    const modifier = modifierOf(keyNamed(name));
    if (!modifier) throw invalid(`"${name}" is not a modifier, so it cannot be held in "${text}"`);
    return modifier;
  });
  return strokeOf(keyNamed(last), modifiers);
}

function parseBraced(text: string): KeyStroke[] {
  const strokes: KeyStroke[] = [];
  const groups: { held: Modifier[]; column: number }[] = [];
  let pending: Modifier[] = [];
  const press = (stroke: KeyStroke): void => {
    strokes.push(strokeOf(stroke, [...(groups.at(-1)?.held ?? []), ...pending, ...stroke.modifiers]));
    pending = [];
  };
  // A modifier with no key after it is pressed by itself, as {Alt} is to reach a menu bar.
  const pressPending = (): void => {
    const key = pending.pop();
    if (key) press({ key, modifiers: [] });
  };
  for (const { 0: token, 1: name, index } of text.matchAll(/\{(.[^{}]*)\}|./gsu)) {
    if (token === '{') throw invalid(`The brace at column ${index + 1} is never closed`);
    if (token === '(' && pending.length > 0) {
      groups.push({ held: [...new Set([...(groups.at(-1)?.held ?? []), ...pending])], column: index + 1 });
      pending = [];
    } else if (token === ')' && groups.length > 0) {
      pressPending();
      groups.pop();
    } else {
      const stroke = parseChord(name ?? token);
      const modifier = modifierOf(stroke);
      if (modifier) pending = [...new Set([...pending, ...stroke.modifiers, modifier])];
      else press(stroke);
    }
  }
  if (groups[0]) throw invalid(`The parenthesis at column ${groups[0].column} is never closed`);
  pressPending();
  return strokes;
}

function keyNamed(name: string): Key {
  const key = [...name].length === 1 ? characterKey(name) : KEYS.get(name.toLowerCase());
  if (key) return key;
  throw invalid(
    `"${name}" is not the name of a key.${didYouMean(
      name,
      NAMES.map(([known]) => known),
    )}`,
  );
}

function characterKey(character: string): Key {
  if (character === '\n' || character === '\r') return { key: 'Enter' };
  if (character === '\t') return { key: 'Tab' };
  if (!/[\p{Cc}\p{Cs}]/u.test(character)) return { character };
  const code = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  throw new AutomationError('InvalidArgument', `No key types the character U+${code}`);
}

function modifierOf(key: Key): Modifier | undefined {
  return 'key' in key && MODIFIERS.has(key.key) ? (key.key as Modifier) : undefined;
}

function strokeOf(key: Key, held: readonly Modifier[]): KeyStroke {
  const modifiers = [...new Set(held)];
  if ('key' in key) return { key: key.key, modifiers };
  // In a shortcut a capital names the key, as on its cap: Ctrl+S does not mean Ctrl+Shift+S.
  const isShortcut = modifiers.some((modifier) => !modifier.endsWith('Shift'));
  const lower = key.character.toLowerCase();
  return { character: isShortcut && [...lower].length === 1 ? lower : key.character, modifiers };
}

function invalid(message: string): AutomationError {
  return new AutomationError('InvalidArgument', message, { hint: SYNTAX_HINT });
}
