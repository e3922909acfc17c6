export { shorten } from './node-line.ts';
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
export { aim, pointWithin, type RelativePosition } from './aim.ts';
export {
  absentProcess,
  accessibleOwners,
  activePid,
  type ApplicationEntry,
  listApplications,
  notAccessible,
  ownersNamed,
  ownersWithWindows,
} from './applications.ts';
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
} from './effects.ts';
export { focusedIn, type FocusOptions, locateForKeys } from './focus.ts';
export { firstThatWorks, invoke, locateForApi, perform, press } from './invoke.ts';
export { fieldOf, pressKeys, readOnly, type Typed, type TypeOptions, typeText } from './keyboard.ts';
export { fetchAddressedCells, fetchCells, isPartlyListed, isSearchable } from './large-tables.ts';
export { LAUNCH_TIMEOUT_MS, launchAndWait, openApplication } from './launch.ts';
export {
  type Found,
  FRONT_WINDOW,
  locate,
  locateAll,
  type LocateOptions,
  type Objection,
  type Target,
  targetOf,
} from './locate.ts';
export { ambiguous, explainMiss, showsNothing, unsearched } from './misses.ts';
export { chooseOption, listOptions, selectOption } from './options.ts';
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
} from './pointer.ts';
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
} from './readiness.ts';
export { scroll, scrollIntoView } from './scroll.ts';
export { sendKeys, splitIntoBursts } from './send-keys.ts';
export type { SearchScope } from './search.ts';
export { type ElementSummary, summarize, summarizeAll } from './summary.ts';
export {
  compactTree,
  type CompactTree,
  type JsonNode,
  jsonTree,
  propertiesOf,
  readTreeDetails,
  shownNodes,
  type TreeOptions,
} from './tree-format.ts';
export { rangeOf, setRangeValue, setState, setValue } from './values.ts';
export { type Verification, verify } from './verify.ts';
export { bringIntoView, centerInPage, isInPopup, scrollBarOf, scrolls, visibleArea } from './viewport.ts';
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
} from './views.ts';
export { readTable, type TableContent } from './read-table.ts';
export { changeWindow } from './window-commands.ts';
