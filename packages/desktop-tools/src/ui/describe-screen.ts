import {
  centerOf,
  containsPoint,
  enclosingRect,
  intersection,
  isShowing,
} from '@terminator-kit/accessibility';
import type { ToolCall } from '@terminator-kit/core';
import { compactTree, type Desktop, locate, readTreeDetails, saveScreenshot } from '@terminator-kit/desktop';
import { launchesOf, openedPids } from './context.ts';

const MAX_TREE_CHARS = 12_000;
const MAX_LAUNCHES = 3;

/** What was on screen when a run failed. Any part is left out if it cannot be had. */
export async function describeScreen(
  desktop: Desktop,
  call: ToolCall,
): Promise<{ ui_tree?: string; screenshot_path?: string; app_stderr?: string }> {
  const [tree, screenshot] = await Promise.allSettled([frontTree(desktop, call), saveScreen(desktop, call)]);
  return {
    ui_tree: tree.status === 'fulfilled' ? tree.value : undefined,
    screenshot_path: screenshot.status === 'fulfilled' ? screenshot.value : undefined,
    app_stderr: lastWords(call) || undefined,
  };
}

function lastWords({ run }: ToolCall): string {
  const accounts = [...launchesOf(run)].slice(-MAX_LAUNCHES).flatMap(([launched, name]) => {
    const [exit, stderr] = [launched.exit(), launched.stderr()];
    const heading = exit ? `${name} (ended with ${exit}):` : `${name}:`;
    return stderr || exit ? `${heading}\n${stderr}`.trim() : [];
  });
  return accounts.join('\n\n');
}

async function frontTree(desktop: Desktop, { progress, run }: ToolCall): Promise<string> {
  const window = await locate(
    desktop,
    { selectors: [], preferredPids: openedPids(run), timeoutMs: 0 },
    {},
    progress,
  );
  const options = { foldHidden: true };
  await readTreeDetails(desktop, window, 'compact', options, progress);
  const { text } = compactTree(window.node, options);
  return text.length > MAX_TREE_CHARS ? `${text.slice(0, text.lastIndexOf('\n', MAX_TREE_CHARS))}\n…` : text;
}

async function saveScreen({ driver }: Desktop, { progress }: ToolCall): Promise<string | undefined> {
  const monitors = driver.screen.monitors();
  const windows = driver.windows.list().filter(isShowing);
  const active = windows.find((window) => window.active);
  const monitor = monitors.find((one) => active && containsPoint(one, centerOf(active.frame))) ?? monitors[0];
  if (!monitor) return undefined;
  // On a private display, all around the windows is black.
  const frames = windows.flatMap(({ frame }) => intersection(frame, monitor) ?? []);
  const area = frames.length > 0 ? enclosingRect(frames) : monitor;
  return saveScreenshot(await driver.screen.capture(area, progress), 'failure');
}
