import { flatten, intersection, type Rect, type UiNode } from '@terminator-kit/accessibility';
import { hasCode, type Progress, type Secrets } from '@terminator-kit/core';
import {
  AppView,
  describe,
  type Desktop,
  diffTrees,
  label,
  listApplications,
  readWithValues,
} from '@terminator-kit/desktop';
import { takeShot } from './pictures.ts';
import type { Control, Screen } from './run-account.ts';

/** An effect can take a quarter of a second to show, and would else be seen at one step here and the next there. */
const QUIET_MS = 300;
const RESTLESS_LIMIT_MS = 2000;
const BUSY_LIMIT_MS = 15_000;
const BARE_CONTAINERS = ['Pane', 'Group', 'Separator', 'Custom'];
/** These follow the pointer's timing and the layout. */
const INCIDENTAL = ['ToolTip', 'ScrollBar'];

interface Reading {
  apps: AppView[];
  frozen: string[];
  treeless: string[];
}

/** All that shows on the display, once it has come to rest. */
export async function readScreen(
  desktop: Desktop,
  secrets: Secrets,
  pictureFolder: string | undefined,
  progress: Progress,
): Promise<Screen> {
  const { apps, frozen, treeless } = await readAtRest(desktop, progress);
  const shownIn = (app: AppView): UiNode[] => app.nodes.filter(({ visible }) => visible);
  for (const app of pictureFolder ? apps : []) await describe(desktop, shownIn(app), ['bounds'], progress);
  const [unread] = [
    ...frozen.map((name) => `${name} did not respond, so its controls were not read.`),
    ...treeless.map((name) => `${name} shows no accessibility tree, so its controls were not read.`),
  ];
  // What was not read may show a secret.
  const taken =
    pictureFolder && (secrets.isEmpty || !unread)
      ? await takeShot(desktop, hiddenAreas(apps, secrets), pictureFolder, progress)
      : undefined;
  const nodes = apps.flatMap(({ roots }) => roots.toReversed().flatMap(noticeable));
  const large = apps.flatMap(shownIn).find(isReadInPart);
  return {
    controls: nodes.map((node) => controlOf(node, secrets, taken?.area)),
    picture: taken?.shot,
    unread,
    readInPart:
      large &&
      `${label({ ...large, name: secrets.maskText(large.name) })} is too large to list, so not all of it was compared.`,
  };
}

async function readAtRest(desktop: Desktop, progress: Progress): Promise<Reading> {
  const started = performance.now();
  const nodesOf = ({ apps }: Reading): UiNode[] => apps.flatMap(({ nodes }) => nodes);
  for (let earlier = await read(desktop, progress); ;) {
    await progress.sleep(QUIET_MS);
    const now = await read(desktop, progress);
    const isBusy = earlier.frozen.length + now.frozen.length > 0;
    const rests = !isBusy && diffTrees(nodesOf(earlier), nodesOf(now)).lines.length === 0;
    if (rests || performance.now() - started > (isBusy ? BUSY_LIMIT_MS : RESTLESS_LIMIT_MS)) return now;
    earlier = now;
  }
}

async function read(desktop: Desktop, progress: Progress): Promise<Reading> {
  const reading: Reading = { apps: [], frozen: [], treeless: [] };
  for (const { owner, state, windows } of (await listApplications(desktop, progress)).toReversed()) {
    try {
      if (state === 'ready')
        reading.apps.push(await readWithValues(desktop, new AppView(owner, []), progress));
      else if (state === 'not_responding') reading.frozen.push(owner.processName);
      else {
        reading.treeless.push(owner.processName);
        reading.apps.push(new AppView(owner, windows));
      }
    } catch (error) {
      if (!hasCode(error, 'ApplicationNotResponding')) throw error;
      reading.frozen.push(owner.processName);
    }
  }
  return reading;
}

function noticeable(root: UiNode): UiNode[] {
  const nodes = flatten(root);
  const incidental = new Set(nodes.filter(({ role }) => INCIDENTAL.includes(role)).flatMap(flatten));
  return nodes.filter((node) => {
    const { visible, name, value, focusable, role } = node;
    return (
      visible && !incidental.has(node) && (name || value || focusable || !BARE_CONTAINERS.includes(role))
    );
  });
}

function isReadInPart({ partial, unread, childCount, children }: UiNode): boolean {
  return partial === true || (!unread && childCount > children.length);
}

/** Where a picture must be covered. A place that is not known is `undefined`. */
function hiddenAreas(apps: AppView[], secrets: Secrets): (Rect | undefined)[] {
  const mayShowSecret = (node: UiNode): boolean =>
    node.password === true ||
    (!secrets.isEmpty && isReadInPart(node)) ||
    [node.name, node.value ?? ''].some((text) => secrets.findIn(text).length > 0);
  return apps.flatMap(({ windows }) =>
    windows.flatMap(({ node: root, native }) =>
      flatten(root)
        .filter((node) => node.visible && mayShowSecret(node))
        .map((node) => (node === root ? native?.frame : node.bounds)),
    ),
  );
}

function controlOf(node: UiNode, secrets: Secrets, area: Rect | undefined): Control {
  const { role, name, value = '', enabled, focused, selected, toggled, mixed, expanded, password } = node;
  const states = { disabled: !enabled, focused, selected, checked: toggled, mixed, expanded, password };
  const shown = area && node.bounds && intersection(node.bounds, area);
  return {
    role,
    name: secrets.maskText(name),
    value: password || value.trim() === name ? '' : secrets.maskText(value),
    states: Object.entries({ ...states, editable: node.editable, required: node.required }).flatMap(
      ([state, isOn]) => (isOn ? state : []),
    ),
    box: shown && { ...shown, x: shown.x - area.x, y: shown.y - area.y },
  };
}
