import type { CapturePort } from './capture-port.ts';
import type { InputPort, KeyStroke, Modifier } from './input-port.ts';
import type { LaunchPort } from './launch-port.ts';
import type { Owner } from './node.ts';
import type { ClipboardPort, OverlayPort, ScreenPort, WindowPort } from './screen-port.ts';
import type { TreePort } from './tree-port.ts';

/** Whether a process has ended, with its exit code or signal where that is known. */
export interface Fate {
  ended: boolean;
  status?: number | string;
}

/** One desktop, as a platform offers it. Only plain data crosses these ports. */
export interface Driver {
  tree: TreePort;
  input: InputPort;
  windows: WindowPort;
  screen: ScreenPort;
  overlays: OverlayPort;
  clipboard: ClipboardPort;
  launcher: LaunchPort;
  /** Absent where the desktop shows no program the input of another. */
  capture?: CapturePort;
  /** The display was started for this run, and nobody is looking at it. */
  private: boolean;
  /** No popup's place is known, and windows may be hidden from the window port. */
  wayland: boolean;
  /** The same in every process that shares this keyboard and pointer. Absent where no other can. */
  displayName?: string;
  /** For a driver whose applications are not the system's processes. */
  fateOf?(pid: number): Fate;
  /** What Select All and the like are pressed with, where that is not Ctrl. */
  shortcutModifier?: Modifier;
  /** What takes a file dialog to its field for a path. */
  pathKeys: readonly KeyStroke[];
  /** That field is in a sheet over the dialog, and only takes the dialog to the place. */
  takesPathInSheet?: boolean;
  /** Names a process that has a window but may not be accessible. */
  ownerOf(pid: number): Owner;
  /** The program and arguments that a process was started with, and the processes above it, nearest first. */
  originOf?(pid: number): { command: string[]; directory: string; ancestors: number[] };
  /** False where a process is known to have nothing loaded that would show a tree, so none is waited for. */
  mayShowTree?(pid: number): boolean;
  /** How to start that application so that it shows its tree. */
  accessibilityHint(owner: Owner): string;
  close(): Promise<void>;
}
