import type { NativeWindow } from '@terminator-kit/accessibility';
import type { Desktop } from '../desktop.ts';
import type { AppView } from '../find/views.ts';
import type { Outcome } from './outcome.ts';

export function windowChanges(
  desktop: Desktop,
  before: AppView,
  after: AppView,
  nativesBefore: readonly NativeWindow[],
): Pick<Outcome, 'openedWindows' | 'closedWindows'> {
  const onlyIn = (one: AppView, other: AppView): string[] =>
    one.windows
      .filter(
        ({ node, native }) =>
          node.role === 'Window' && !native?.popup && !other.roots.some(({ ref }) => ref === node.ref),
      )
      .map(({ node }) => node.name || (node.dialog ? 'a dialog with no title' : 'a window with no title'));
  // A file chooser may belong to another process, such as a portal.
  const known = new Set(
    [...nativesBefore, ...after.windows.flatMap(({ native }) => native ?? [])].map(({ handle }) => handle),
  );
  const foreign = desktop.driver.windows
    .list()
    .filter(({ handle, popup, pid }) => !popup && !known.has(handle) && pid !== after.owner.pid);
  return {
    openedWindows: [...onlyIn(after, before), ...foreign.map(({ title }) => title)],
    closedWindows: onlyIn(before, after),
  };
}
