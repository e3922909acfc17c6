import { flatten, type Pacing, type Point, type TreePort, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Applications } from './applications.ts';
import type { Parent } from './ax/translate.ts';
import { currentScale } from './screen/displays.ts';
import { toPoint } from './screen/scale.ts';
import { Level, windowsOnScreen } from './windows/window-server.ts';

/**
 * A pressed button stays lit for a tenth of a second before it acts, and posted events reach an application by
 * another path than our questions do. These are cautious estimates, not measurements.
 */
const PACING: Pacing = {
  repeatGapMs: 0,
  actionLagMs: 150,
  characterLagMs: 50,
  commandLagMs: 150,
  treeLagMs: 400,
};

export function createTree(applications: Applications): TreePort {
  const cells: TreePort['cells'] = (table, positions, progress) =>
    applications.read(table.owner.pid, 'cells', [brief(table), positions], progress);
  return {
    applications: async () => applications.list(),
    windows: (pid, progress) => applications.windows(pid, false, progress),
    snapshot: (pid, progress) => applications.windows(pid, true, progress),
    async describe(nodes, details, progress) {
      const pid = nodes[0]?.owner.pid;
      if (pid === undefined || details.length === 0) return;
      const found = await applications.read(pid, 'details', [nodes.map(brief), details], progress);
      nodes.forEach((node, at) => Object.assign(node, found[at]));
    },
    menuItems: async (menus, progress) =>
      menus[0] ? applications.read(menus[0].owner.pid, 'menuItems', [menus.map(brief)], progress) : [],
    statesOf: ({ owner, ref }, progress) => applications.read(owner.pid, 'statesOf', [ref], progress),
    cells,
    cellNames: async (table, positions, progress) =>
      (await cells(table, positions, progress)).map((cell) => cell?.name ?? ''),
    columnHeaders: (table, columns, progress) =>
      applications.read(table.owner.pid, 'columnHeaders', [brief(table), columns], progress),
    async elementAt(window, pixel, progress) {
      const point = toPoint(pixel, currentScale(applications.system));
      await refuseUnderDock(applications, point, progress);
      const hit = await applications.read(window.owner.pid, 'elementAt', [point], progress);
      // A web view answers with a guess while it asks its page.
      const pages = flatten(window).filter(({ page }) => page);
      return pages.flatMap(flatten).some(({ ref }) => ref === hit) ? undefined : hit;
    },
    selectionIn: ({ owner, ref }, progress) => applications.read(owner.pid, 'selectionIn', [ref], progress),
    textLength: ({ owner, ref }, progress) => applications.read(owner.pid, 'textLength', [ref], progress),
    perform: ({ owner, ref }, action, progress) =>
      applications.act(owner.pid, 'perform', [ref, action], progress),
    pacing: () => PACING,
    silenceMs: (pid) => applications.silenceMs(pid),
    // AX notifications need a running run loop, which Node has not, so waits on macOS go by rereading alone.
    onChange: () => () => undefined,
  };
}

function brief({ ref, role, visible, password }: UiNode): Parent {
  return { ref, role, visible, password };
}

/** The Dock's window is as large as the screen, so the window list cannot tell where it takes clicks. */
async function refuseUnderDock(applications: Applications, point: Point, progress: Progress): Promise<void> {
  const showing = windowsOnScreen(applications.system);
  const dock = showing.find(
    ({ level, pid }) => level === Level.dock && applications.ownerOf(pid).processName === 'Dock',
  );
  const menuIsOpen = showing.some(({ level }) => level === Level.popUpMenu);
  if (!dock || menuIsOpen || !(await applications.read(dock.pid, 'drawsAt', [point], progress))) return;
  throw new AutomationError('ElementObscured', 'The element is covered by the Dock', {
    hint: 'Maximize or move its window, or use invoke_element.',
  });
}
