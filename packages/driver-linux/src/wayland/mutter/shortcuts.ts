import type { KeyStroke, Modifier, NamedKey } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { runProgram } from '@terminator-kit/process';
import { requirePrograms } from '../../host/programs.ts';

const SCHEMA = 'org.gnome.desktop.wm.keybindings';
const MODIFIERS: Record<string, Modifier> = {
  alt: 'Alt',
  shift: 'Shift',
  super: 'Win',
  control: 'Ctrl',
  ctrl: 'Ctrl',
  primary: 'Ctrl',
};
const NAMED = /^(Escape|Tab|Up|Down|Left|Right|Home|End|F\d+)$/;

/** The first of a setting's accelerators, such as `['<Shift><Alt>Escape']`, that we can press. */
export function strokeOf(setting: string): KeyStroke | undefined {
  for (const [, held = '', key = ''] of setting.matchAll(/'((?:<\w+>)*)(\w+)'/g)) {
    const names = held.toLowerCase().match(/\w+/g) ?? [];
    const modifiers = names.flatMap((name) => MODIFIERS[name] ?? []);
    if (modifiers.length < names.length) continue;
    if (NAMED.test(key)) return { key: key as NamedKey, modifiers };
    if (key.length === 1) return { character: key.toLowerCase(), modifiers };
  }
  return undefined;
}

/** The user's own shortcut for an action. Keys that are not one would reach an application, so none is assumed. */
export async function shortcutFor(
  actions: readonly string[],
  env: NodeJS.ProcessEnv,
  { signal }: Progress,
): Promise<KeyStroke> {
  const { gsettings } = requirePrograms('Managing windows under GNOME', ['gsettings'], env);
  for (const action of actions) {
    const stroke = strokeOf((await runProgram(gsettings, ['get', SCHEMA, action], { env, signal })).stdout);
    if (stroke) return stroke;
  }
  throw new AutomationError(
    'UnsupportedOperation',
    `GNOME has no keyboard shortcut for "${actions[0]}", and offers no other way`,
    {
      hint: `Give it one in the keyboard settings, or run: gsettings reset ${SCHEMA} ${actions[0]}`,
    },
  );
}
