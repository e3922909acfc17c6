import type {
  ActionOptions,
  ActionResult,
  Bounds,
  BrowserDomResult,
  BrowserScript,
  ClickResult,
  CommandOutput,
  FontStyle,
  InspectElement,
  Monitor,
  ScreenshotResult,
  SourceResult,
  TreeBuildConfig,
  TypeTextOptions,
  UIElementAttributes,
  UINode,
  WindowTreeResult,
} from './data.ts';
import type { ClickType, OverlayDisplayMode, TextPosition, VisionType } from './enums.ts';
import type { Selector } from './selector.ts';

/** Terminator's callers pass null to skip an optional parameter. */
type Opt<T> = T | null | undefined;

export type Shots = [includeWindowScreenshot?: Opt<boolean>, includeMonitorScreenshots?: Opt<boolean>];

export type ClickTail = [
  xPercentage?: Opt<number>,
  yPercentage?: Opt<number>,
  clickType?: Opt<ClickType>,
  restoreCursor?: Opt<boolean>,
  process?: Opt<string>,
  ...shots: Shots,
];

type TreeQuery = [process: string, title?: Opt<string>, config?: Opt<TreeBuildConfig>];

/** Terminator's `Desktop`. A method that returns no promise blocks until it is done. */
export interface Desktop {
  locator(selector: string | Selector): Locator;
  locatorForProcess(process: string, selector: string | Selector, windowSelector?: Opt<string>): Locator;
  root(): Element;
  focusedElement(): Element;
  application(name: string): Element;
  applications(): Element[];
  getCurrentWindow(): Promise<Element>;
  getCurrentApplication(): Promise<Element>;
  getCurrentBrowserWindow(): Promise<Element>;
  windowsForApplication(name: string): Promise<Element[]>;
  verifyElementExists(scope: Element, selector: string | Selector, timeoutMs?: Opt<number>): Promise<Element>;
  verifyElementNotExists(scope: Element, selector: string | Selector, timeoutMs?: Opt<number>): Promise<void>;

  openApplication(name: string, ...shots: Shots): Element;
  openUrl(url: string, browser?: Opt<string>, ...shots: Shots): Element;
  navigateBrowser(url: string, browser?: Opt<string>, ...shots: Shots): Element;
  openFile(path: string, process?: Opt<string>, ...shots: Shots): void;
  activateApplication(name: string): void;
  activateBrowserWindowByTitle(title: string): void;

  pressKey(key: string, process?: Opt<string>, ...shots: Shots): Promise<void>;
  setZoom(percentage: number): Promise<void>;
  clickAtBounds(x: number, y: number, width: number, height: number, ...rest: ClickTail): ClickResult;
  clickByIndex(index: number, visionType?: Opt<VisionType>, ...rest: ClickTail): ClickResult;

  getWindowTree(...query: TreeQuery): UINode;
  getWindowTreeResult(...query: TreeQuery): WindowTreeResult;
  getWindowTreeResultAsync(...query: TreeQuery): Promise<WindowTreeResult>;
  getAllApplicationsTree(): Promise<UINode[]>;

  run(command: string, shell?: Opt<string>, workingDirectory?: Opt<string>): Promise<CommandOutput>;
  runCommand(windowsCommand?: Opt<string>, unixCommand?: Opt<string>): Promise<CommandOutput>;
  delay(ms: number): Promise<void>;
  /** Cancels the calls that are under way. */
  stopExecution(): void;
  isCancelled(): boolean;

  executeBrowserScript<T>(
    script: (env: never) => T,
    process?: Opt<string>,
    timeoutMs?: Opt<number>,
  ): Promise<Awaited<T>>;
  executeBrowserScript(
    script: BrowserScript,
    process?: Opt<string>,
    timeoutMs?: Opt<number>,
  ): Promise<string>;
  closeTab(
    which?: Opt<{ tabId?: string | number; url?: string; title?: string }>,
  ): Promise<{ closed: boolean; tab: { id: string; url: string; title: string } } | null>;
  captureBrowserDom(maxElements?: Opt<number>, formatOutput?: Opt<boolean>): Promise<BrowserDomResult>;

  listMonitors(): Promise<Monitor[]>;
  getPrimaryMonitor(): Promise<Monitor>;
  getActiveMonitor(): Promise<Monitor>;
  getMonitorById(id: string): Promise<Monitor>;
  getMonitorByName(name: string): Promise<Monitor>;
  captureMonitor(monitor: Monitor): Promise<ScreenshotResult>;
  captureAllMonitors(): Promise<{ monitor: Monitor; screenshot: ScreenshotResult }[]>;

  captureWindowByProcess(process: string): ScreenshotResult;
  captureScreenshot(
    process: string,
    selector?: Opt<string>,
    entireMonitor?: Opt<boolean>,
    timeoutMs?: Opt<number>,
  ): Promise<ScreenshotResult>;
  screenshotToPng(screenshot: ScreenshotResult): Uint8Array;
  screenshotToPngResized(screenshot: ScreenshotResult, maxDimension?: Opt<number>): Uint8Array;
  screenshotToBase64Png(screenshot: ScreenshotResult): string;
  screenshotToBase64PngResized(screenshot: ScreenshotResult, maxDimension?: Opt<number>): string;
  screenshotResizedDimensions(
    screenshot: ScreenshotResult,
    maxDimension: number,
  ): { width: number; height: number };

  ocrImagePath(path: string): Promise<string>;
  ocrScreenshot(screenshot: ScreenshotResult): Promise<string>;
  performOcrForProcess(process: string, formatOutput?: Opt<boolean>): Promise<SourceResult>;
  /** These four reject with `UnsupportedOperationError`. */
  performGeminiVisionForProcess(...args: unknown[]): Promise<never>;
  performOmniparserForProcess(...args: unknown[]): Promise<never>;
  getClusteredTree(...args: unknown[]): Promise<never>;
  geminiComputerUse(...args: unknown[]): Promise<never>;

  showInspectOverlay(
    elements: InspectElement[],
    windowBounds: Bounds,
    displayMode?: Opt<OverlayDisplayMode>,
  ): void;
  hideInspectOverlay(): void;
  stopHighlighting(): number;

  /**
   * Calls any tool as a sequence's step does, and gives its reply. Put values into text with `fill`.
   * `expectEffect` fails the call unless the screen confirms it. Scripts see `env` as what earlier
   * steps left, and the reply's `env` is then what the call added. Terminator has no such method.
   */
  perform(
    tool: string,
    args?: Opt<Record<string, unknown>>,
    options?: Opt<{ expectEffect?: boolean; env?: object }>,
  ): Promise<{ [field: string]: unknown; env?: Record<string, unknown> }>;
}

/** A search, made afresh by each call. A timeout of 0 is one attempt. */
export interface Locator {
  first(timeoutMs?: Opt<number>): Promise<Element>;
  all(timeoutMs?: Opt<number>, depth?: Opt<number>): Promise<Element[]>;
  validate(timeoutMs?: Opt<number>): Promise<{ exists: boolean; element?: Element; error?: string }>;
  waitFor(
    condition: 'exists' | 'visible' | 'enabled' | 'focused' | (string & {}),
    timeoutMs?: Opt<number>,
  ): Promise<Element>;
  timeout(ms: number): Locator;
  within(element: Element): Locator;
  locator(selector: string | Selector): Locator;
}

/** One live element. Each call reads it again. */
export interface Element {
  id(): string;
  role(): string;
  name(): string | null;
  attributes(): UIElementAttributes;
  bounds(): Bounds;
  text(maxDepth?: Opt<number>): string;
  getValue(): string | null;
  getRangeValue(): number;
  listOptions(): string[];
  processId(): number;
  processName(): string;
  monitor(): Monitor;
  capture(): ScreenshotResult;
  getTree(maxDepth?: Opt<number>): UINode;
  toString(): string;
  isVisible(): boolean;
  isEnabled(): boolean;
  isFocused(): boolean;
  isKeyboardFocusable(): boolean;
  isToggled(): boolean;
  isSelected(): boolean;

  children(): Element[];
  locator(selector: string | Selector): Locator;
  parent(): Element | null;
  window(): Element | null;
  application(): Element | null;

  click(options?: Opt<ActionOptions>): Promise<ClickResult>;
  doubleClick(options?: Opt<ActionOptions>): ClickResult;
  rightClick(options?: Opt<ActionOptions>): void;
  hover(options?: Opt<ActionOptions>): void;
  mouseDrag(startX: number, startY: number, endX: number, endY: number, options?: Opt<ActionOptions>): void;
  mouseClickAndHold(x: number, y: number): void;
  mouseMove(x: number, y: number): void;
  mouseRelease(options?: Opt<ActionOptions>): void;

  typeText(text: string, options?: Opt<TypeTextOptions>): ActionResult;
  pressKey(key: string, options?: Opt<ActionOptions>): ActionResult;
  setValue(value: string, options?: Opt<ActionOptions>): ActionResult;
  invoke(options?: Opt<ActionOptions>): ActionResult;
  scroll(direction: string, amount: number, options?: Opt<ActionOptions>): ActionResult;
  selectOption(name: string, options?: Opt<ActionOptions>): void;
  setToggled(state: boolean, options?: Opt<ActionOptions>): void;
  setSelected(state: boolean, options?: Opt<ActionOptions>): void;
  setRangeValue(value: number, options?: Opt<ActionOptions>): void;
  performAction(name: string): void;
  focus(): void;
  scrollIntoView(): void;
  executeBrowserScript<T, Env extends object>(script: (env: Env) => T, env?: Opt<Env>): Promise<Awaited<T>>;
  executeBrowserScript(script: BrowserScript, env?: Opt<Record<string, unknown>>): Promise<string>;

  activateWindow(): void;
  minimizeWindow(): void;
  maximizeWindow(): void;
  close(): void;
  /** Throws `UnsupportedOperationError`. */
  setTransparency(percentage: number): void;
  highlight(
    color?: Opt<number>,
    durationMs?: Opt<number>,
    text?: Opt<string>,
    textPosition?: Opt<TextPosition>,
    fontStyle?: Opt<FontStyle>,
  ): HighlightHandle;
}

export interface HighlightHandle {
  close(): void;
}
