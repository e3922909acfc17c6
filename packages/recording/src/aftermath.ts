import type { Progress } from '@terminator-kit/core';
import { readApp } from '@terminator-kit/desktop';
import type { DesktopAccess } from '@terminator-kit/desktop-tools';
import { matchAll, parseSelector } from '@terminator-kit/selector';
import { type Dialog, dialogsOf } from './dialogs.ts';
import type { Action, Check } from './recording.ts';
import { selectorsOf, type Sightings } from './sightings.ts';

/** An action, whose effects may not all have shown when it was answered. */
export interface Aftermath {
  action: Action;
  seen: Sightings;
  takesChecks: boolean;
  markSecrets: <T>(data: T) => T;
}

/** What the next action found is what this one led to. What had gone again by then proves nothing. */
export function learnFromNext(aftermath: Aftermath, { element, before, dialog }: Sightings): void {
  const { action, seen, takesChecks, markSecrets } = aftermath;
  if (!element || element.app.owner.pid !== seen.element?.app.owner.pid) return;
  meet(aftermath, before);
  if (!takesChecks) return;
  const isAbsence = ({ argument }: Check): boolean => argument === 'verify_element_not_exists';
  const stillShows = ({ selector }: Check): boolean =>
    matchAll(parseSelector(selector), element.app.roots).some(({ visible }) => visible);
  const late = seen
    .dialogChecks(before)
    .filter((check) => isAbsence(check) || check.selector === dialog?.check)
    .map((check) => ({ ...check, selector: markSecrets(check.selector) }));
  action.seenChecks = [
    ...late,
    ...action.seenChecks.filter((check) => isAbsence(check) || stillShows(check)),
  ];
}

/** For when no action follows. */
export async function lookAgain(
  aftermath: Aftermath,
  access: DesktopAccess,
  progress: Progress,
): Promise<void> {
  const owner = aftermath.seen.element?.app.owner;
  if (!owner) return;
  try {
    const desktop = await access.desktop(progress);
    meet(aftermath, await dialogsOf(desktop, await readApp(desktop, owner, 0, progress), progress));
  } catch {
    // The application may be gone or busy, which must not keep what it did from being saved.
    progress.throwIfEnded();
  }
}

function meet({ action, seen, markSecrets }: Aftermath, dialogs: readonly Dialog[]): void {
  const known = new Set([...seen.before, ...seen.after].map(({ ref }) => ref));
  const fresh = markSecrets(selectorsOf(dialogs.filter(({ ref }) => !known.has(ref))));
  action.dialogs = [...new Set([...(action.dialogs ?? []), ...fresh])];
}
