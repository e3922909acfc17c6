import { flatten, type UiNode } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import {
  DEFAULT_PATIENCE_MS,
  describe,
  type Desktop,
  type Element,
  LAUNCH_TIMEOUT_MS,
  locate,
  locateAll,
  openApplication,
  readApp,
} from '@terminator-kit/desktop';
import { parseSelector, processScope, quoteIfNeeded } from '@terminator-kit/selector';

const WAIT_MS = 3000;
const CONTAINERS = ['Pane', 'Group', 'Custom', 'Separator', 'ScrollBar', 'Image', 'Text'];

interface Search {
  /** A process name. Without it, the application in front. */
  app?: string;
  /** Starts the application first. */
  open?: boolean;
  selector?: string;
  /** Without a selector, also gives what is not showing. */
  hidden?: boolean;
}

/** What the selector matches, or without one, every control of the application. */
export async function findControls(
  desktop: Desktop,
  { app, open, selector, hidden = false }: Search,
  progress: Progress,
): Promise<Element[]> {
  const selectors = app ? [`process:${quoteIfNeeded(app)}`] : [];
  const front = (): Promise<Element> =>
    app && open
      ? openApplication(desktop, app, [], LAUNCH_TIMEOUT_MS, progress)
      : locate(desktop, { selectors, timeoutMs: WAIT_MS }, {}, progress);
  if (selector === undefined) return controlsOf(desktop, await front(), hidden, progress);
  const needsScope = open || (app && !processScope(parseSelector(selector)));
  return matchesOf(desktop, selector, needsScope ? (await front()).app.owner.pid : undefined, progress);
}

/** How many controls the element is inside. */
export function depthOf({ app, node }: Element): number {
  return app.ancestorsOf(node).filter(isControl).length;
}

async function controlsOf(
  desktop: Desktop,
  { app: { owner } }: Element,
  hidden: boolean,
  progress: Progress,
): Promise<Element[]> {
  const app = await readApp(desktop, owner, DEFAULT_PATIENCE_MS, progress);
  const nodes = app.roots.flatMap(flatten).filter((node) => isControl(node) && (hidden || node.visible));
  await describe(desktop, app.nodes, ['identity'], progress);
  return nodes.map((node) => app.element(node));
}

async function matchesOf(
  desktop: Desktop,
  selector: string,
  pid: number | undefined,
  progress: Progress,
): Promise<Element[]> {
  const target = { selectors: [selector], pid, timeoutMs: WAIT_MS };
  const { elements } = await locateAll(desktop, target, progress);
  // This one explains a miss, with the nearest elements.
  return elements.length > 0 ? elements : [await locate(desktop, { ...target, timeoutMs: 0 }, {}, progress)];
}

/** A nameless container only holds the others in place. */
function isControl({ role, name, focusable }: UiNode): boolean {
  return name !== '' || (focusable && role === 'Text') || !CONTAINERS.includes(role);
}
