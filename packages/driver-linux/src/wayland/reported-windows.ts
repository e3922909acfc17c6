import type { NativeWindow, Rect, UiNode } from '@terminator-kit/accessibility';
import type { Application } from '../atspi/application.ts';
import type { PlacedWindow, ReportedWindow } from '../atspi/pairing.ts';
import type { Placement } from '../atspi/placement.ts';
import type { Backend, Surface } from './backend.ts';
import { fit } from './fitting.ts';
import type { Outputs } from './outputs.ts';

/** A window whose place is unknown is put here, so that no point taken from it can be clicked. */
const NOWHERE = { x: 100_000, y: 100_000 };
/** Above any number that a compositor gives a window. */
const FIRST_HANDLE = 2 ** 30;

/** What an application last said of one of its windows, and what has been found out about it. */
export interface Entry {
  handle: number;
  application: Application;
  title: string;
  extents: Rect;
  /** What its children fill, which leaves out a shadow. */
  content?: Rect;
  active: boolean;
  /** When it was last seen with the focus, or 0. */
  activeAt: number;
  dialog: boolean;
  modal: boolean;
  /** It floats, unless it takes the focus. */
  bare: boolean;
  minimized: boolean;
  surface?: Surface;
}

/** The windows of a Wayland desktop: the compositor's own list if it has one, and what applications report. */
export class ReportedWindows {
  readonly #backend: Backend;
  readonly #outputs: Outputs;
  readonly #entries = new Map<string, Entry>();
  #lastHandle = FIRST_HANDLE;

  constructor(backend: Backend, outputs: Outputs) {
    this.#backend = backend;
    this.#outputs = outputs;
  }

  entryOf(handle: number): Entry | undefined {
    return [...this.#entries.values()].find((entry) => entry.handle === handle);
  }

  /** Forgets the windows of every other application. */
  keep(applications: readonly Application[]): void {
    for (const [ref, { application }] of this.#entries)
      if (!applications.includes(application)) this.#entries.delete(ref);
  }

  /** Topmost first, as far as the order of their focus tells. */
  list(): NativeWindow[] {
    if (this.#backend.withheld?.()) return [];
    const listed = this.#backend.listWindows?.();
    const reported = topmostFirst([...this.#entries.values()])
      .filter((entry) => !listed || isPopup(entry))
      .map((entry) => this.#describe(entry).native);
    // An application that is frozen goes on claiming the focus.
    const active = reported.find((window) => window.active);
    const known = (listed ?? []).map((window) => {
      const entry = this.entryOf(window.handle);
      return entry ? this.#describe(entry, window).native : window;
    });
    return [...reported.map((window) => ({ ...window, active: window === active })), ...known];
  }

  /** Takes note of all of an application's open windows, and places them. */
  adopt(application: Application, reported: readonly ReportedWindow[]): Map<UiNode, PlacedWindow> {
    application.hasUnlistedPopups = true;
    const windows = withUnlistedMenus(reported);
    const refs = new Set(windows.map(({ node }) => node.ref));
    for (const [ref, entry] of this.#entries)
      if (entry.application === application && !refs.has(ref)) this.#entries.delete(ref);
    const entries = new Map(
      this.#withFocusOnOwner(windows).flatMap((window) =>
        window.extents ? [[window.node, this.#note(application, window, window.extents)] as const] : [],
      ),
    );
    const unreachable = this.#backend.withheld?.();
    if (unreachable) return new Map([...entries.keys()].map((node) => [node, { unreachable }]));
    const listed = this.#backend.listWindows?.();
    const pairs = listed && pair([...entries.values()], listed);
    const placed = new Map<UiNode, PlacedWindow>();
    for (const [node, entry] of entries) {
      const native = pairs?.get(entry);
      if (native) entry.handle = native.handle;
      // Until the compositor shows it, it is not a window.
      if (!pairs || native || isPopup(entry)) placed.set(node, this.#describe(entry, native));
    }
    return placed;
  }

  /** GTK 3 hands a window's focus to its open menu. To a compositor, the window keeps it. */
  #withFocusOnOwner(windows: readonly ReportedWindow[]): readonly ReportedWindow[] {
    if (!windows.some(({ node, active }) => active && isMenu(node))) return windows;
    const activeAt = ({ node }: ReportedWindow): number => this.#entries.get(node.ref)?.activeAt ?? 0;
    const [owner] = windows.filter(({ node }) => !isMenu(node)).sort((a, b) => activeAt(b) - activeAt(a));
    return windows.map((window) => ({ ...window, active: window === owner }));
  }

  #note(application: Application, { node, active, content }: ReportedWindow, extents: Rect): Entry {
    const known = this.#entries.get(node.ref);
    const dialog = node.dialog === true || node.modal === true;
    const entry: Entry = Object.assign(known ?? { handle: ++this.#lastHandle }, {
      application,
      title: node.name,
      extents,
      content,
      active,
      activeAt: active && !known?.active ? performance.now() : (known?.activeAt ?? 0),
      dialog,
      modal: node.modal === true,
      bare: isMenu(node) || (node.name === '' && node.dialog !== true),
      surface:
        known?.extents.width === extents.width && known.extents.height === extents.height
          ? known.surface
          : undefined,
      minimized: !active && known?.minimized === true,
    });
    this.#entries.set(node.ref, entry);
    return entry;
  }

  #describe(entry: Entry, listed?: NativeWindow): { native: NativeWindow; placement: Placement } {
    const { handle, application, title, extents, content, active, modal, minimized } = entry;
    const surface = listed ? { box: listed.bounds, centred: true } : entry.surface;
    const screens = surface ? this.#outputs.list() : [];
    // An X11 application may be scaled less, or more, than its monitor.
    const scales = [...screens.map(({ scaleFactor }) => scaleFactor), 1, 2];
    const placement =
      surface && (fit(extents, surface, scales) ?? (listed && content && fit(content, surface, scales)));
    const bounds = surface && placement ? surface.box : { ...extents, ...NOWHERE };
    const native: NativeWindow = {
      handle,
      pid: application.owner.pid,
      title,
      className: '',
      bounds,
      frame: bounds,
      active,
      minimized,
      maximized: screens.some(
        ({ width, height }) => bounds.width >= 0.9 * width && bounds.height >= 0.9 * height,
      ),
      alwaysOnTop: false,
      popup: !listed && isPopup(entry),
      ...listed,
      modal,
      ...(!placement && { unplaced: true }),
    };
    return { native, placement: placement ?? { origin: NOWHERE, scale: 1 } };
  }
}

/** Such a menu is a popup like any other, and has taken from its window a focus that the compositor leaves there. */
function withUnlistedMenus(windows: readonly ReportedWindow[]): readonly ReportedWindow[] {
  const noneActive = !windows.some(({ active }) => active);
  return windows.flatMap((window) => {
    if (!window.menuOpen) return [window];
    const node = {
      ...window.node,
      ref: `${window.node.ref}#menu`,
      name: '',
      nativeRole: 'popup menu',
      dialog: false,
      modal: false,
    };
    return [
      { ...window, active: window.active || noneActive },
      { node, extents: window.extents, active: false },
    ];
  });
}

/** A modal dialog is above its application's other windows, though it may never have been seen with the focus. */
function topmostFirst(entries: readonly Entry[]): Entry[] {
  const raisedAt = ({ modal, application, activeAt }: Entry): number =>
    modal
      ? Math.max(...entries.map((other) => (other.application === application ? other.activeAt : 0)))
      : activeAt;
  return entries.toSorted(
    (a, b) =>
      Number(isPopup(b)) - Number(isPopup(a)) ||
      raisedAt(b) - raisedAt(a) ||
      Number(b.modal) - Number(a.modal) ||
      b.activeAt - a.activeAt,
  );
}

function isMenu({ nativeRole }: UiNode): boolean {
  return ['window', 'menu', 'popup menu', 'tool tip'].includes(nativeRole);
}

function isPopup({ bare, activeAt }: Entry): boolean {
  return bare && activeAt === 0;
}

/** Each takes the window of its process that is most like it. Two that cannot be told apart take none. */
function pair(entries: readonly Entry[], listed: readonly NativeWindow[]): Map<Entry, NativeWindow> {
  const pairs = new Map<Entry, NativeWindow>();
  const tests: ((entry: Entry, window: NativeWindow) => boolean)[] = [
    (entry, window) => window.handle === entry.handle,
    (entry, window) => window.title.trim() === entry.title,
    (entry, window) => window.active && entry.active,
    (entry) => !isPopup(entry),
  ];
  for (const alike of tests) {
    const taken = new Set(pairs.values());
    const matches = entries
      .filter((entry) => !pairs.has(entry))
      .flatMap((entry) =>
        listed
          .filter(
            (window) =>
              !taken.has(window) && window.pid === entry.application.owner.pid && alike(entry, window),
          )
          .map((window) => ({ entry, window })),
      );
    for (const match of matches) {
      const rivalled = matches.some(
        (other) => other !== match && (other.entry === match.entry || other.window === match.window),
      );
      if (!rivalled) pairs.set(match.entry, match.window);
    }
  }
  return pairs;
}
