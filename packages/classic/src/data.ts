import type { ClickType, PropertyLoadingMode, TreeOutputFormat } from './enums.ts';

export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface ActionOptions {
  highlightBeforeAction?: boolean;
  includeWindowScreenshot?: boolean;
  includeMonitorScreenshots?: boolean;
  tryFocusBefore?: boolean;
  tryClickBefore?: boolean;
  uiDiffBeforeAfter?: boolean;
  uiDiffMaxDepth?: number;
  clickPosition?: { xPercentage: number; yPercentage: number };
  clickType?: ClickType;
  restoreCursor?: boolean;
  restoreFocus?: boolean;
}

export interface TypeTextOptions extends ActionOptions {
  clearBeforeTyping?: boolean;
  useClipboard?: boolean;
}

export interface ActionResult {
  success: boolean;
  /** Whether the application was seen to react. */
  effect?: 'confirmed' | 'unconfirmed';
  windowScreenshotPath?: string;
  monitorScreenshotPaths?: string[];
  uiDiff?: { diff: string; hasChanges: boolean };
}

export interface ClickResult extends Omit<ActionResult, 'success'> {
  method: string;
  coordinates?: { x: number; y: number };
  details: string;
}

export interface UIElementAttributes {
  role: string;
  name?: string;
  label?: string;
  value?: string;
  description?: string;
  properties: Record<string, string>;
  isKeyboardFocusable?: boolean;
  bounds?: Bounds;
}

export interface UINode {
  id?: string;
  attributes: UIElementAttributes;
  children: UINode[];
}

export interface TreeBuildConfig {
  maxDepth?: number;
  formatOutput?: boolean;
  treeOutputFormat?: TreeOutputFormat;
  treeFromSelector?: string;
  uiSettleDelayMs?: number;
  includeOcr?: boolean;
  includeBrowserDom?: boolean;
  includeOmniparser?: boolean;
  includeGeminiVision?: boolean;
  includeWindowScreenshot?: boolean;
  includeMonitorScreenshots?: boolean;
  /** These four tuned Terminator's node-by-node reading, and change nothing here. */
  propertyMode?: PropertyLoadingMode;
  timeoutPerOperationMs?: number;
  yieldEveryNElements?: number;
  batchSize?: number;
}

/** What `clickByIndex` can click, by index. */
export type IndexToBounds = Record<string, { role: string; name: string; bounds: Bounds; selector?: string }>;

export interface SourceResult {
  formatted?: string;
  indexToBounds: IndexToBounds;
  elementCount: number;
}

export interface WindowTreeResult extends SourceResult {
  tree: UINode;
  pid: number;
  isBrowser: boolean;
  windowScreenshotPath?: string;
  monitorScreenshotPaths?: string[];
}

export interface BrowserDomResult extends SourceResult {
  elements: { tag: string; id: string; classes: string[]; text: string; bounds: Bounds }[];
  pageUrl: string;
  pageTitle: string;
}

export interface Monitor extends Bounds {
  id: string;
  name: string;
  isPrimary: boolean;
  scaleFactor: number;
}

export interface ScreenshotResult {
  width: number;
  height: number;
  /** Four bytes a pixel: red, green, blue and alpha. */
  imageData: Uint8Array;
  monitor?: Monitor;
}

export interface CommandOutput {
  exitStatus?: number;
  stdout: string;
  stderr: string;
}

export interface FontStyle {
  size?: number;
  bold?: boolean;
  color?: number;
}

export interface InspectElement {
  index: number;
  role: string;
  name?: string;
  bounds: Bounds;
}

/** Code, the path of a `.js` or `.ts` file, or a file with its `env`. */
export type BrowserScript = string | { file: string; env?: Record<string, unknown> };
