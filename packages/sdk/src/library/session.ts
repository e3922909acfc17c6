import type { Point } from '@terminator-kit/accessibility';
import type { ToolEvent } from '@terminator-kit/core';
import type { RunRecord } from '@terminator-kit/workflow';
import type { DesktopLocator } from './locator.ts';
import type {
  ActOptions,
  ApplicationInfo,
  CallOptions,
  ClickOptions,
  Effect,
  ElementInfo,
  Image,
  PageInfo,
  TreeNode,
  TreeQuery,
  WaitOptions,
} from './types.ts';

export interface OpenDesktopOptions extends CallOptions {
  /** Left out: your desktop, unless there is none or `TERMINATOR_HEADLESS` is set. */
  display?: 'private' | 'current';
  /** The environment to find the desktop in, and to start applications with. */
  env?: Record<string, string | undefined>;
  /** Hears what a person should know, such as that a private display was started. The default writes to stderr. */
  notify?(text: string): void;
}

export interface SequenceRunOptions extends CallOptions {
  inputs?: Record<string, unknown>;
  startFromStep?: string;
  /** Resumes the latest state even if it had other inputs. */
  overrideInputs?: boolean;
  endAtStep?: string;
  /** Hears each step begin and end. */
  onEvent?(event: ToolEvent): void;
}

/** An open desktop. A call that fails rejects with an `AutomationError`. */
export interface DesktopSession {
  /** Throws at once if the selector is malformed. Unless it names a process, what was opened here is searched first. */
  locator(selector: string): DesktopLocator;
  /** A program on `PATH`, a path, or an installed application's name. Gives its window, once that is usable. */
  openApplication(name: string, options?: ActOptions & { arguments?: string[] }): Promise<ElementInfo>;
  applications(options?: CallOptions): Promise<ApplicationInfo[]>;
  /** A window as text, one element a line. `clickIndex` takes its `#` numbers. */
  tree(query?: TreeQuery): Promise<string>;
  treeNodes(query?: TreeQuery): Promise<TreeNode>;

  /** Presses keys wherever the focus is. */
  press(keys: string, options?: ActOptions & { process?: string }): Promise<Effect>;
  clickAt(point: Point, options?: ClickOptions): Promise<Effect>;
  clickIndex(
    index: number,
    options?: ClickOptions & { visionType?: 'ui_tree' | 'ocr' | 'dom' },
  ): Promise<Effect>;
  drag(from: Point, to: Point, options?: ActOptions): Promise<Effect>;
  readClipboard(options?: CallOptions): Promise<string>;
  writeClipboard(text: string, options?: CallOptions): Promise<void>;

  /** The whole monitor. A locator captures an element or a window. */
  screenshot(options?: CallOptions & { maxDimension?: number }): Promise<Image>;
  /** The primary monitor's text, by OCR. */
  screenText(options?: CallOptions): Promise<string>;
  stopHighlighting(options?: CallOptions): Promise<void>;

  navigate(url: string, options?: ActOptions & { process?: string; newTab?: boolean }): Promise<PageInfo>;
  /** Runs a script in the browser's front tab, and gives its value. A function is called with `env`. */
  evaluate<T = unknown, Env extends object = Record<string, unknown>>(
    script: string | ((env: Env) => T),
    options?: WaitOptions & { env?: Env; selector?: string; scriptTimeoutMs?: number },
  ): Promise<Awaited<T>>;
  setZoom(percentage: number, options?: ActOptions & { process?: string }): Promise<Effect>;

  /** Runs a shell command on this display. A failing exit status is no error. */
  run(
    command: string,
    options?: CallOptions & { shell?: string; workingDirectory?: string; timeoutMs?: number },
  ): Promise<{ exitStatus: number; stdout: string; stderr: string }>;
  /** Runs a sequence's file or URL, or the sequence itself. A run that fails resolves too: check its `status`. */
  runSequence(
    sequence: string | URL | Record<string, unknown>,
    options?: SequenceRunOptions,
  ): Promise<RunRecord>;
  /** Calls any tool with its own arguments, and gives its whole reply. */
  call<T = Record<string, unknown>>(
    tool: string,
    args?: Record<string, unknown>,
    options?: CallOptions,
  ): Promise<T>;

  /** Cancels what is running, and removes a private display with its applications. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}
