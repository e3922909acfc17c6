import type { KeyStroke, Modifier, NamedKey } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { utf16 } from '../native/c-types.ts';
import type { System } from '../native/system.ts';
import { KEY_CODES, keyFlags, MODIFIER_FLAGS } from './key-codes.ts';
import type { Layout } from './layout.ts';
import { post } from './post.ts';
import { CGEventFlags } from '../native/enums.ts';

/** The window server drops events that come faster than it can queue them. */
const STROKE_GAP_MS = 4;
/** Carries a character that no key has. kVK_ANSI_A is no dead key in any Latin layout. */
const CARRIER = 0;

interface Press {
  held: Modifier[];
  /** Absent where modifiers alone are pressed. */
  code?: number;
  /** The key's own. */
  flags?: number;
  text?: string;
}

export async function sendKeys(
  system: System,
  layout: Layout,
  strokes: readonly KeyStroke[],
  progress: Progress,
): Promise<void> {
  // All are planned first, so that a key which cannot be pressed stops the text before it begins.
  const presses = strokes.map((stroke) => plan(stroke, layout));
  for (const press of presses) {
    await progress.sleep(STROKE_GAP_MS);
    strike(system, press);
  }
}

function plan(stroke: KeyStroke, layout: Layout): Press {
  const held = [...stroke.modifiers];
  if ('key' in stroke)
    return isModifier(stroke.key)
      ? { held: [...held, stroke.key] }
      : { held, code: codeOf(stroke.key), flags: keyFlags(stroke.key) };
  const flags = flagsOf(held);
  const key = (flags & CGEventFlags.Command ? layout.withCommand : layout.plain).get(stroke.character);
  if (!key && flags & ~CGEventFlags.Shift)
    throw new AutomationError(
      'InvalidArgument',
      `No key of this keyboard layout has "${stroke.character}", so it cannot be in a shortcut`,
    );
  const text = held.length === 0 || !key ? stroke.character : undefined;
  if (key?.shift && !(flags & CGEventFlags.Shift)) held.push('Shift');
  return { held, code: key?.code ?? CARRIER, text };
}

/** Down and up with no wait between them, so that no cancellation can leave a key down. */
function strike(system: System, { held, code, flags = 0, text }: Press): void {
  const { c } = system;
  const postModifier = (modifier: Modifier, down: boolean, after: Modifier[]): void =>
    post(system, c.CGEventCreateKeyboardEvent(null, codeOf(modifier), down), flagsOf(after));
  held.forEach((modifier, at) => postModifier(modifier, true, held.slice(0, at + 1)));
  if (code !== undefined) {
    for (const down of [true, false]) {
      post(system, c.CGEventCreateKeyboardEvent(null, code, down), flagsOf(held) | flags, (event) => {
        if (text !== undefined) c.CGEventKeyboardSetUnicodeString(event, text.length, utf16(text));
      });
    }
  }
  for (const [at, modifier] of [...held.entries()].reverse())
    postModifier(modifier, false, held.slice(0, at));
}

function isModifier(key: NamedKey): key is Modifier {
  return key in MODIFIER_FLAGS;
}

export function flagsOf(modifiers: readonly Modifier[]): number {
  return modifiers.reduce((flags, modifier) => flags | MODIFIER_FLAGS[modifier], 0);
}

function codeOf(key: NamedKey): number {
  const code = KEY_CODES[key];
  if (code === undefined) throw new AutomationError('UnsupportedOperation', `A Mac has no ${key} key`);
  return code;
}
