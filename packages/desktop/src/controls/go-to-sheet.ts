import { type KeyStroke, plainKey } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { basename, dirname } from 'node:path';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { type Found, targetOf } from '../find/target.ts';
import { type AppView, focusedIn, label } from '../find/views.ts';
import type { Acted, ActionOptions } from '../input/action.ts';
import { sendKeys } from '../input/keys.ts';
import { readWithValues, REREAD_MS } from '../observe/settle.ts';
import { typeText } from './type-text.ts';

/** Gives a path to a file dialog that takes one only in a sheet of its own. A name to save under goes in the dialog's field. */
export async function typePathInSheet(
  desktop: Desktop,
  dialog: Found,
  path: string,
  opening: readonly KeyStroke[],
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const timeoutMs = options.patienceMs ?? DEFAULT_PATIENCE_MS;
  const awaitState = async <T>(seen: (app: AppView) => T | undefined, otherwise: string): Promise<T> => {
    for (const until = performance.now() + timeoutMs; ; await desktop.nextChange(REREAD_MS, progress)) {
      const app = await readWithValues(desktop, dialog.app, progress);
      const state = seen(app);
      if (state) return state;
      if (app.askedAt >= until) {
        const data = { effect: 'none', delivered: true };
        throw new AutomationError('NoEffect', `${label(dialog.node)} ${otherwise}`, { data });
      }
    }
  };
  const nameField = [focusedIn(dialog.node)].find((node) => node?.editable);
  await sendKeys(desktop, dialog, { strokes: opening, hold: 'window' }, options, progress);
  const field = await awaitState((app) => {
    const node = app.nodes.find(
      ({ focused, editable, ref }) => focused && editable && !dialog.app.byRef(ref),
    );
    return node && app.element(node);
  }, 'offers no field for a path');
  const place = nameField ? dirname(path) : path;
  const entering = { ...options, trailingKeys: [plainKey('Enter')] } as const;
  const went = await typeText(desktop, targetOf(field, timeoutMs), place, entering, progress);
  await awaitState((app) => !app.byRef(field.node.ref), `did not go to ${place}, which may not exist`);
  if (!nameField) return went;
  return typeText(
    desktop,
    targetOf(dialog.app.element(nameField), timeoutMs),
    basename(path),
    options,
    progress,
  );
}
