import { hasCode, type Progress } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { describe, readApp } from '../find/reading.ts';
import { AppView } from '../find/views.ts';
import { diffTrees } from './diff.ts';
import { restlessnessOf } from './restlessness.ts';

export const REREAD_MS = 50;

const SETTLE_LIMIT_MS = 1500;

/** Reads until two readings in a row agree. An application that never rests is taken as it is. */
export async function settle(desktop: Desktop, first: AppView, progress: Progress): Promise<AppView> {
  const until = performance.now() + SETTLE_LIMIT_MS;
  for (let app = first; ;) {
    await desktop.nextChange(REREAD_MS, progress, app.owner.pid);
    const next = await readWithValues(desktop, app, progress);
    if (!diffTrees(app.nodes, next.nodes).substantial || performance.now() >= until) return next;
    app = next;
  }
}

/** An application that has exited reads as one with no windows. */
export async function readWithValues(
  desktop: Desktop,
  { owner, narrowedTo }: AppView,
  progress: Progress,
): Promise<AppView> {
  try {
    const app = await readApp(desktop, owner, DEFAULT_PATIENCE_MS, progress, narrowedTo);
    await readShownValues(desktop, app, progress);
    restlessnessOf(desktop, owner).note(app);
    return app;
  } catch (error) {
    if (!hasCode(error, 'WindowNotFound')) throw error;
    return new AppView(owner, []);
  }
}

export function readShownValues(desktop: Desktop, app: AppView, progress: Progress): Promise<void> {
  return describe(
    desktop,
    app.nodes.filter(({ visible }) => visible),
    ['value'],
    progress,
  );
}
