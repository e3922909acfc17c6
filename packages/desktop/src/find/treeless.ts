import {
  type AppWindow,
  flatten,
  type NativeWindow,
  type Owner,
  type Rect,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Desktop } from '../desktop.ts';

/** The processes that have a window and are not among the accessible ones, the one in front first. */
export function treelessOwners({ driver }: Desktop, accessible: readonly Owner[]): Owner[] {
  const pids = new Set(driver.windows.list().flatMap(({ pid, popup }) => (popup ? [] : pid)));
  for (const { pid } of accessible) pids.delete(pid);
  return [...pids].map((pid) => ({ ...driver.ownerOf(pid), treeless: true }));
}

/** Such a process's windows, as the window system knows them: a title and a place, with nothing inside. */
export function bareWindows({ driver }: Desktop, owner: Owner): AppWindow[] {
  return driver.windows
    .list()
    .filter(({ pid }) => pid === owner.pid)
    .map((native) => ({ node: windowNode(owner, native), native }));
}

export function windowNode(owner: Owner, native: NativeWindow): UiNode {
  const { handle, popup, title, bounds, active, modal, parentHandle, className } = native;
  return {
    ...drawnNode(owner, 'window', popup ? 'Menu' : 'Window', popup ? '' : title, bounds),
    ref: `drawn:${handle}`,
    focused: active,
    dialog: !popup && (modal || parentHandle !== undefined),
    modal,
    className,
  };
}

export function drawnNode(
  owner: Owner,
  drawn: UiNode['drawn'],
  role: UiNode['role'],
  name: string,
  bounds: Rect,
): UiNode {
  return {
    ref: `drawn:${drawn}:${bounds.x},${bounds.y},${bounds.width},${bounds.height}`,
    owner,
    drawn,
    role,
    nativeRole: 'drawn',
    name,
    description: '',
    enabled: true,
    visible: true,
    focusable: false,
    focused: false,
    bounds,
    childCount: 0,
    children: [],
  };
}

/** Something inside a window that was seen in its pixels. No reading of a tree holds it. */
export function isFromPixels({ drawn }: UiNode): boolean {
  return drawn !== undefined && drawn !== 'window';
}

/** A window with no tree, or with one that holds only nameless containers and the title bar that the system gives it. */
export function isBlank({ children }: UiNode): boolean {
  return children
    .filter(({ role }) => role !== 'TitleBar')
    .flatMap(flatten)
    .every(({ name, focusable, drawn }) => drawn || !(name || focusable));
}
