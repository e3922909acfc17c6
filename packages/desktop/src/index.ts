export { shorten } from './render/node-line.ts';
export {
  Annotations,
  annotationsOf,
  cropped,
  currentWindow,
  encodeJpeg,
  encodePng,
  fittedSize,
  fitWithin,
  type Highlight,
  type HighlightStyle,
  INSPECT_MODES,
  type InspectItem,
  type InspectMode,
  isShowing,
  monitorOf,
  type OcrLine,
  ocrText,
  type OcrWord,
  type Picture,
  recognizeFile,
  recognizePixels,
  recognizeScreen,
  renderOcr,
  saveScreenshot,
  takePicture,
  uncover,
  wantsActionOverlay,
  windowsCovering,
} from './screen/index.ts';
export { aim, pointWithin, type RelativePosition } from './input/aim.ts';
export {
  absentProcess,
  accessibleOwners,
  activePid,
  type ApplicationEntry,
  listApplications,
  notAccessible,
  ownersNamed,
  ownersWithWindows,
} from './find/applications.ts';
export { Desktop, notResponding } from './desktop.ts';
export {
  act,
  type Action,
  afterDelivery,
  type Expectation,
  letInputLand,
  noteLayoutChange,
  type Outcome,
  settle,
  type Watching,
} from './observe/effects.ts';
export { focusedIn, type FocusOptions, locateForKeys } from './input/focus.ts';
export { firstThatWorks, invoke, locateForApi, perform, press } from './input/invoke.ts';
export { fieldOf, pressKeys, readOnly, type Typed, type TypeOptions, typeText } from './input/keyboard.ts';
export { fetchAddressedCells, fetchCells, isPartlyListed, isSearchable } from './find/large-tables.ts';
export { LAUNCH_TIMEOUT_MS, launchAndWait, openApplication } from './controls/launch.ts';
export {
  type Found,
  FRONT_WINDOW,
  locate,
  locateAll,
  type LocateOptions,
  type Objection,
  type Target,
  targetOf,
} from './find/locate.ts';
export { ambiguous, explainMiss, showsNothing, unsearched } from './find/misses.ts';
export { chooseOption, listOptions, selectOption } from './controls/options.ts';
export {
  type Acted,
  click,
  clickAt,
  type ClickOptions,
  type ClickType,
  drag,
  expectationOfPress,
  hover,
  locateForPointer,
  paceRepeat,
  sendClick,
} from './input/pointer.ts';
export {
  type ActionOptions,
  bringForward,
  commandWindow,
  conditionObjection,
  CONDITIONS,
  DISABLED,
  HIDDEN,
  nativeWindowOf,
  usability,
} from './input/readiness.ts';
export { scroll, scrollIntoView } from './input/scroll.ts';
export { sendKeys, splitIntoBursts } from './input/send-keys.ts';
export type { SearchScope } from './find/search.ts';
export { type ElementSummary, summarize, summarizeAll } from './render/summary.ts';
export {
  compactTree,
  type CompactTree,
  type JsonNode,
  jsonTree,
  propertiesOf,
  readTreeDetails,
  shownNodes,
  type TreeOptions,
} from './render/tree-format.ts';
export { rangeOf, setRangeValue, setState, setValue } from './controls/values.ts';
export { type Verification, verify } from './observe/verify.ts';
export {
  bringIntoView,
  centerInPage,
  isInPopup,
  scrollBarOf,
  scrolls,
  visibleArea,
} from './input/viewport.ts';
export {
  AppView,
  DEFAULT_PATIENCE_MS,
  describe,
  detached,
  type Element,
  findAgain,
  frontFirst,
  hasMoved,
  isInPage,
  label,
  readApp,
  refresh,
} from './find/views.ts';
export { readTable, type TableContent } from './controls/read-table.ts';
export { changeWindow } from './controls/window-commands.ts';
