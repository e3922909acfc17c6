import type { Progress } from '@terminator-kit/core';
import type { Point, Rect } from './geometry.ts';

/** A top-level window as the window system sees it, whether or not it is accessible. */
export interface NativeWindow {
  handle: number;
  /** 0 when the window does not say. */
  pid: number;
  title: string;
  className: string;
  /** What the application draws, less its own shadow. */
  bounds: Rect;
  /** The same, with the window manager's decorations. */
  frame: Rect;
  /** Where it is is not known, so nothing in it can be aimed at or pictured. */
  unplaced?: boolean;
  active: boolean;
  minimized: boolean;
  onOtherWorkspace?: boolean;
  maximized: boolean;
  alwaysOnTop: boolean;
  modal: boolean;
  /** A menu, drop-down or tooltip, which no window manager handles. */
  popup: boolean;
  /** Where the window system tells them apart. A `list` takes the keys and clicks while it is open. */
  popupKind?: 'tooltip' | 'list';
  /** The window that a dialog or popup belongs to. */
  parentHandle?: number;
}

export type WindowCommand = 'activate' | 'minimize' | 'maximize' | 'unmaximize' | 'close';

/** When it is not, its bounds hold something else. */
export function isShowing({ minimized, onOtherWorkspace }: NativeWindow): boolean {
  return !minimized && !onOtherWorkspace;
}

/** Whether a window, one of `windows`, is in the state that a command asks for. */
export function hasReached(
  command: WindowCommand,
  window: NativeWindow,
  windows: readonly NativeWindow[],
): boolean {
  if (command === 'minimize') return window.minimized;
  if (command === 'maximize') return window.maximized && !window.minimized;
  if (command === 'unmaximize') return !window.maximized;
  // A window's modal dialog takes the focus in its place.
  const dialogHasIt = windows.some(({ active, modal, pid }) => active && modal && pid === window.pid);
  return !window.minimized && (window.active || window.popup || dialogHasIt);
}

export interface WindowPort {
  /** Topmost first, with no overlay of ours among them. Never waits on an application. */
  list(): NativeWindow[];
  /** The window that a click at `point` would reach. */
  at(point: Point): NativeWindow | undefined;
  /** Resolves once the window is in that state; `close` only asks, since the application may decline. */
  command(handle: number, command: WindowCommand, progress: Progress): Promise<void>;
  /** Asks that a window which is not maximized be given this `frame`. It may come late, or be granted only in part. */
  place(handle: number, frame: Rect, progress: Progress): Promise<void>;
  /**
   * Where the list only remembers places, measures the focused window's again, and gives whether it has changed.
   * That moves the pointer, so the caller holds the input lock.
   */
  locate?(handle: number, progress: Progress): Promise<boolean>;
  /** Whether a dialog is known to have been shown before its application took the last press in `window`. */
  predatesInput?(dialog: number, window: number): boolean;
  /** Resolves once the window's application has taken all the input sent so far, or the window is gone. */
  drain(handle: number, progress: Progress): Promise<void>;
}

export interface Monitor extends Rect {
  id: string;
  name: string;
  primary: boolean;
  scaleFactor: number;
}

export interface Pixels {
  width: number;
  height: number;
  /** RGBA, row by row. */
  data: Uint8Array;
}

export interface ScreenPort {
  monitors(): Monitor[];
  /** The part of `area` that lies on screen, with no overlay of ours in it. */
  capture(area: Rect, progress: Progress): Promise<Pixels>;
}

export const LABEL_POSITIONS = [
  'Top',
  'TopRight',
  'Right',
  'BottomRight',
  'Bottom',
  'BottomLeft',
  'Left',
  'TopLeft',
  'Inside',
] as const;

export interface OverlayLabel {
  text: string;
  position: (typeof LABEL_POSITIONS)[number];
  size: number;
  bold: boolean;
  /** Colours are 0xRRGGBB. */
  color: number;
}

export interface OverlayBox {
  bounds: Rect;
  color: number;
  label?: OverlayLabel;
}

export interface Overlay {
  close(): void;
}

/** Drawing above all windows. It takes no input or focus, and shows in no tree, window list or capture. */
export interface OverlayPort {
  showBoxes(boxes: readonly OverlayBox[]): Overlay;
  /** Tells a person at the screen what is being done. */
  showBanner(text: string): Overlay;
}

export interface ClipboardPort {
  read(progress: Progress): Promise<string>;
  write(text: string, progress: Progress): Promise<void>;
}
