/** @public */
export type { HighlightHandle } from './api.ts';
/** @public */
export type {
  ActionOptions,
  ActionResult,
  Bounds,
  BrowserDomResult,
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
/** @public */
export {
  ClickType,
  ElementSource,
  OverlayDisplayMode,
  PropertyLoadingMode,
  TextPosition,
  TreeOutputFormat,
  VisionType,
} from './enums.ts';
/** @public */
export {
  ElementNotFoundError,
  InternalError,
  InvalidArgumentError,
  PermissionDeniedError,
  PlatformError,
  TimeoutError,
  UnsupportedOperationError,
  UnsupportedPlatformError,
} from './errors.ts';
/** @public */
export { Selector } from './selector.ts';
/** @public */
export { WindowManager } from './window-manager.ts';
/** @public */
export { Desktop, Element, Locator } from './classes.ts';
export { classicError } from './server/error-forms.ts';
export { serveScript } from './server/serve.ts';
export { type FromWorker, HEARTBEAT_MS, Slot, type ToWorker, type WorkerSetup } from './worker-protocol.ts';
/** @public */
export { fill, raw } from './fill.ts';
