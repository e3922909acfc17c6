/** @public */
export { AutomationError, type ErrorCode } from '@terminator-kit/core';
/** @public */
export type { RunRecord, StepRecord } from '@terminator-kit/workflow';
/** @public */
export {
  type ActionOptions,
  type ActionResult,
  type Bounds,
  type BrowserDomResult,
  type ClickResult,
  ClickType,
  type CommandOutput,
  Desktop,
  Element,
  ElementNotFoundError,
  ElementSource,
  fill,
  type FontStyle,
  type HighlightHandle,
  type InspectElement,
  InternalError,
  InvalidArgumentError,
  Locator,
  type Monitor,
  OverlayDisplayMode,
  PermissionDeniedError,
  PlatformError,
  PropertyLoadingMode,
  raw,
  type ScreenshotResult,
  Selector,
  type SourceResult,
  TextPosition,
  TimeoutError,
  type TreeBuildConfig,
  TreeOutputFormat,
  type TypeTextOptions,
  type UIElementAttributes,
  type UINode,
  UnsupportedOperationError,
  UnsupportedPlatformError,
  VisionType,
  WindowManager,
  type WindowTreeResult,
} from '@terminator-kit/classic';
/** @public */
export type { DesktopLocator } from '../library/locator.ts';
/** @public */
export { openDesktop } from '../library/open-desktop.ts';
/** @public */
export type { DesktopSession } from '../library/session.ts';
/** @public */
export type {
  ApplicationInfo,
  Effect,
  ElementInfo,
  Image,
  Match,
  PageInfo,
  TableRows,
  TreeNode,
} from '../library/types.ts';
/** @public */
export {
  createEmbeddedWorkflowFeature,
  diagnoseWorkflow,
  gateStepDecision,
  readStepDecision,
  readWorkflowCatalog,
  readWorkflowProgress,
  summarizeWorkflow,
  summarizeWorkflowProgress,
  WORKFLOW_DECISION_FILE_ENV,
  WORKFLOW_DECISION_STEERING_ENV,
  WORKFLOW_DECISION_STEERING_HOST,
  WorkflowRegistryService,
  WorkflowTerminalService,
} from '../library/jobs.ts';
/** @public */
export type {
  EmbeddedTool,
  EmbeddedWorkflowFeature,
  EmbeddedWorkflowFeatureOptions,
  StepExecutor,
  WorkflowView,
} from '@terminator-kit/job-tools/public';
