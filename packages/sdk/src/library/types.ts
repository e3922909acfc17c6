import type { Bounds } from '@terminator-kit/classic';

export interface CallOptions {
  /** Aborting it ends the call with the code `Cancelled`, and nothing more is sent. */
  signal?: AbortSignal;
}

export interface WaitOptions extends CallOptions {
  /** How long to wait for the element. 0 is one attempt. */
  timeoutMs?: number;
}

export interface ActOptions extends WaitOptions {
  /** Fail unless this selector shows afterwards. */
  verifyElementExists?: string;
  /** Fail if this selector still shows afterwards. */
  verifyElementNotExists?: string;
  verifyTimeoutMs?: number;
}

export interface ClickOptions extends ActOptions {
  clickType?: 'left' | 'double' | 'right';
}

export interface WindowQuery extends WaitOptions {
  /** Without it or a pid: the application opened last, else the one in front. */
  process?: string;
  pid?: number;
  /** Part of the window's title. */
  title?: string;
}

export interface TreeQuery extends WindowQuery {
  /** A selector for the subtree to read. */
  from?: string;
  maxDepth?: number;
}

export interface Match {
  role: string;
  name: string;
  /** Finds this element and no other. */
  selector: string;
  /** What a field or a label holds, else the name. */
  text: string;
  /** Null while it is not showing. */
  bounds: Bounds | null;
  enabled: boolean;
  isVisible: boolean;
  isSelected: boolean;
  isToggled: boolean;
}

export interface ElementInfo extends Match {
  id: string;
  application: string;
  windowTitle: string;
  processId: number;
  isFocused: boolean;
  keyboardFocusable: boolean;
}

/** What an action did. One that had to change something and did not is an error coded `NoEffect`. */
export interface Effect {
  effect: 'confirmed' | 'unconfirmed';
  /** Lines of the tree that went (`- `) or came (`+ `). */
  changes: string[];
  openedWindows: string[];
  closedWindows: string[];
  warnings: string[];
  element?: ElementInfo;
}

export interface ApplicationInfo {
  processName: string;
  pid: number;
  isFocused: boolean;
  /** Their titles. */
  windows: string[];
  /** Absent when the application can be read. */
  state?: 'not_responding' | 'not_accessible';
}

export interface TreeNode {
  id: string;
  selector: string;
  attributes: { role: string; name?: string; value?: string; [more: string]: unknown };
  children?: TreeNode[];
}

export interface TableRows {
  rowCount: number;
  columnCount: number;
  headers: string[];
  rows: string[][];
  /** By cell, when they were asked for. */
  formulas?: Record<string, string>;
  /** The cells that `rows` holds, and the range to ask for next. */
  range: string;
  nextRange?: string;
}

export interface Image {
  mimeType: string;
  data: Uint8Array;
}

export interface PageInfo {
  url: string;
  title?: string;
  httpStatus?: number;
  warnings: string[];
}
