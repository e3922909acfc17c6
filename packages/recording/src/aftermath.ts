import type { Progress } from '@terminator-kit/core';
import { type AppView, diffTrees, readApp } from '@terminator-kit/desktop';
import type { DesktopAccess } from '@terminator-kit/desktop-tools';
import { matchAll, parseSelector } from '@terminator-kit/selector';
import { checksFromChanges } from './checks.ts';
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
  if (!element || element.app.owner.pid !== aftermath.seen.element?.app.owner.pid) return;
  const { action } = aftermath;
  const stillShows = ({ selector }: Check): boolean =>
    selector.includes('nativeid:') ||
    matchAll(parseSelector(selector), element.app.roots).some(({ visible }) => visible);
  action.seenChecks = action.seenChecks.filter((check) => isAbsence(check) || stillShows(check));
  checkLateChange(aftermath, element.app);
  meet(aftermath, before);
  checkLate(aftermath, before, dialog);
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
    const now = await readApp(desktop, owner, 0, progress);
    const dialogs = await dialogsOf(desktop, now, progress);
    checkLateChange(aftermath, now);
    meet(aftermath, dialogs);
    checkLate(aftermath, dialogs);
  } catch {
    // The application may be gone or busy, which must not keep what it did from being saved.
    progress.throwIfEnded();
  }
}

/** An action that had changed nothing when it was answered is checked by what has come since. */
function checkLateChange({ action, seen, takesChecks, markSecrets }: Aftermath, now: AppView): void {
  const earlier = seen.outcome?.app;
  if (!takesChecks || action.confirmed || action.seenChecks.length > 0 || !earlier) return;
  const { lines, changed } = diffTrees(earlier.nodes, now.nodes);
  // The next action may have scrolled to its element, and what that brought into view is no effect.
  if (changed.some((change) => !change.now)) return;
  action.seenChecks = checksFromChanges(lines, earlier, now).map((check) => ({
    ...check,
    selector: markSecrets(check.selector),
  }));
}

function meet({ action, seen, markSecrets }: Aftermath, dialogs: readonly Dialog[]): void {
  const known = new Set([...seen.before, ...seen.after].map(({ ref }) => ref));
  const fresh = markSecrets(selectorsOf(dialogs.filter(({ ref }) => !known.has(ref))));
  action.dialogs = [...new Set([...(action.dialogs ?? []), ...fresh])];
}

/** The dialog that it answered has gone by now, or the one that is `used` next has come. */
function checkLate(
  { action, seen, takesChecks, markSecrets }: Aftermath,
  open: Dialog[],
  used?: Dialog,
): void {
  const late = seen
    .dialogChecks(open)
    .filter((check) => takesChecks && (isAbsence(check) || check.selector === used?.check))
    .map((check) => ({ ...check, selector: markSecrets(check.selector) }));
  const others = action.seenChecks.filter(
    ({ selector }) => !late.some((check) => check.selector === selector),
  );
  action.seenChecks = [...late, ...others];
}

function isAbsence({ argument }: Check): boolean {
  return argument === 'verify_element_not_exists';
}
