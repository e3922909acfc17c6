import type { NativeWindow, Rect } from '@terminator-kit/accessibility';
import { innerPidsOf } from '../host/processes.ts';
import type { Connection } from './connection.ts';
import { askProperty, windowExists } from './properties.ts';
import { Op, shorts, words } from './wire.ts';

/** The class of every run's overlay windows. */
export const OVERLAY_CLASS = 'terminator-overlay';

export const ALL_DESKTOPS = 0xffffffff;

const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
const XRES_QUERY_CLIENT_IDS = 4;
const XRES_PID = 2;

const ROOT_PROPERTIES = [
  '_NET_SUPPORTING_WM_CHECK',
  '_NET_CLIENT_LIST_STACKING',
  '_NET_ACTIVE_WINDOW',
  '_NET_CURRENT_DESKTOP',
];

const POPUP_TYPES = [
  ['TOOLTIP', 'tooltip'],
  ['COMBO', 'list'],
  ['DROPDOWN_MENU', 'list'],
  ['POPUP_MENU', 'list'],
] as const;

/** Topmost first: popups, and then the windows that the window manager lists. */
export function listWindows(x: Connection): NativeWindow[] {
  // An action lists the windows a dozen times, so these share a round trip.
  const asked = ROOT_PROPERTIES.map((name) => askProperty(x, x.root, name));
  const children = words(x.call(Op.QueryTree, 0, x.root).subarray(32));
  const [[check] = [], listed = [], [marked] = [], [workspace] = []] = asked.map((reply) => words(reply()));
  const described = children.map((handle) => ({ handle, reply: x.ask(Op.GetWindowAttributes, 0, handle) }));
  const managed = check !== undefined && windowExists(x, check);
  const stacking = managed ? listed : [];
  const unmanaged = described.flatMap(({ handle, reply }) => {
    const attributes = reply();
    if (attributes?.[26] !== VIEWABLE || attributes.readUInt16LE(12) !== INPUT_OUTPUT) return [];
    const popup = attributes[27] === 1;
    return popup || !managed ? [{ handle, popup }] : [];
  });
  const active = managed ? marked : focusedWindow(x);
  return [...stacking.map((handle) => ({ handle, popup: false })), ...unmanaged]
    .reverse()
    .map(({ handle, popup }) => askWindow(x, handle, popup, handle === active, workspace))
    .flatMap((collect) => collect() ?? [])
    .filter((window) => window.className !== OVERLAY_CLASS && !isHelper(window));
}

function focusedWindow(x: Connection): number | undefined {
  for (let window = x.call(Op.GetInputFocus, 0).readUInt32LE(8); window > 1;) {
    const parent = x.ask(Op.QueryTree, 0, window)()?.readUInt32LE(12) ?? 0;
    if (parent === x.root) return window;
    window = parent;
  }
  return undefined;
}

/** Toolkits and window managers keep mapped windows off screen, or of one pixel, for grabs and the focus. */
function isHelper({ popup, bounds: { x, y, width, height } }: NativeWindow): boolean {
  return popup && (x + width <= 0 || y + height <= 0 || width * height <= 1);
}

function askWindow(
  x: Connection,
  handle: number,
  popup: boolean,
  active: boolean,
  workspace: number | undefined,
): () => NativeWindow | undefined {
  const replies = [
    x.ask(Op.GetGeometry, 0, handle),
    x.ask(Op.TranslateCoordinates, 0, handle, x.root, shorts(0, 0)),
    ...[
      '_NET_WM_NAME',
      'WM_NAME',
      'WM_CLASS',
      '_NET_WM_PID',
      '_NET_WM_STATE',
      'WM_TRANSIENT_FOR',
      '_GTK_FRAME_EXTENTS',
      '_NET_FRAME_EXTENTS',
      '_NET_WM_DESKTOP',
    ].map((name) => askProperty(x, handle, name)),
  ];
  const typed = popup ? askProperty(x, handle, '_NET_WM_WINDOW_TYPE') : undefined;
  const connected = askClientPid(x, handle);
  return () => {
    const client = connected();
    const types = words(typed?.());
    const [size, origin, title, oldTitle, classes, pid, state, parent, shadow, decorations, desktop] =
      replies.map((reply) => reply());
    if (!size || !origin) return undefined;
    const drawn = {
      x: origin.readInt16LE(12),
      y: origin.readInt16LE(14),
      width: size.readUInt16LE(16),
      height: size.readUInt16LE(18),
    };
    const bounds = grown(
      drawn,
      words(shadow).map((margin) => -margin),
    );
    const is = (name: string): boolean => words(state).includes(x.atom(`_NET_WM_STATE_${name}`));
    const [parentHandle] = words(parent);
    const [, popupKind] =
      POPUP_TYPES.find(([name]) => typed && types.includes(x.atom(`_NET_WM_WINDOW_TYPE_${name}`))) ?? [];
    return {
      handle,
      pid: truePid(words(pid)[0], client),
      title: title?.toString('utf8') ?? oldTitle?.toString('latin1') ?? '',
      className: classes?.toString('latin1').split('\0')[1] ?? '',
      bounds,
      frame: grown(bounds, words(decorations)),
      active,
      minimized: is('HIDDEN'),
      maximized: is('MAXIMIZED_VERT') && is('MAXIMIZED_HORZ'),
      alwaysOnTop: is('ABOVE'),
      modal: is('MODAL'),
      popup,
      ...(popupKind && { popupKind }),
      ...(words(desktop).some((own) => own !== ALL_DESKTOPS && own !== workspace) && {
        onOtherWorkspace: true,
      }),
      ...(parentHandle && parentHandle !== x.root ? { parentHandle } : {}),
    };
  };
}

function grown({ x, y, width, height }: Rect, [left = 0, right = 0, top = 0, bottom = 0]: number[]): Rect {
  return { x: x - left, y: y - top, width: width + left + right, height: height + top + bottom };
}

/** The server knows which local process made a window, even one that does not say. */
function askClientPid(x: Connection, handle: number): () => number {
  const resources = x.extension('X-Resource');
  const asked =
    resources === undefined ? undefined : x.ask(resources, XRES_QUERY_CLIENT_IDS, 1, handle, XRES_PID);
  return () => {
    const reply = asked?.();
    return reply && reply.length >= 48 ? reply.readUInt32LE(44) : 0;
  };
}

/** A sandboxed program claims the pid that it has inside. Over SSH, the server's answer is the wrong one. */
function truePid(claimed: number | undefined, client: number): number {
  if (claimed === undefined || claimed === client) return client;
  return innerPidsOf(client).includes(claimed) ? client : claimed;
}
