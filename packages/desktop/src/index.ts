export { UNREAD_RESULT } from './controls/cell-texts.ts';
export { editText } from './controls/edit-text.ts';
export { answerFileDialog } from './controls/file-dialog.ts';
export { LAUNCH_TIMEOUT_MS, launchAndWait, openApplication } from './controls/launch.ts';
export { chooseMenuItem } from './controls/menus.ts';
export { rangeOf, setRangeValue } from './controls/numbers.ts';
export { listOptions, selectOption } from './controls/options.ts';
export { optionsIn } from './controls/option-lists.ts';
export { invoke } from './controls/press.ts';
export { readTable } from './controls/read-table.ts';
export { selectRows } from './controls/rows.ts';
export { setValue } from './controls/set-value.ts';
export { setState } from './controls/states.ts';
export { writeTable } from './controls/write-table.ts';
export { typeText } from './controls/type-text.ts';
export { DEFAULT_PATIENCE_MS, Desktop } from './desktop.ts';
export {
  absentProcess,
  accessibleOwners,
  activePid,
  type ApplicationEntry,
  listApplications,
  notAccessible,
  ownersNamed,
  ownersWithWindows,
  withoutTreeHint,
} from './find/applications.ts';
export { type Snapshot, snapshotOf, viewOfSnapshots } from './find/drawn-text.ts';
export { locate, locateAll } from './find/locate.ts';
export { showsNothing } from './find/misses.ts';
export { conditionObjection, CONDITIONS, HIDDEN, type Objection } from './find/objections.ts';
export { findPassages, inContext, readParagraphs, textHolderOf } from './find/passages.ts';
export { describe, findAgain, readApp, refresh } from './find/reading.ts';
export type { SearchScope } from './find/search.ts';
export { namesRange } from './find/tables.ts';
export { type Found, FRONT_WINDOW, type Target, targetOf } from './find/target.ts';
export { isBlank, windowNode } from './find/treeless.ts';
export { isInPopup, scrolls, visibleArea } from './find/viewport.ts';
export { AppView, detached, type Element, focusedIn, isInPage, label, nativeWindowOf } from './find/views.ts';
export { type Acted, type ActionOptions, afterDelivery } from './input/action.ts';
export { pointWithin } from './input/aim.ts';
export { movePointer, setLeftButton } from './input/bare-pointer.ts';
export { selectRange } from './input/cells.ts';
export { dragBetween } from './input/drag.ts';
export { locateForKeys } from './input/focus.ts';
export { bringIntoView } from './input/into-view.ts';
export { pressKeys } from './input/keys.ts';
export { betweenActions, sharedTurn, takeTurn, withDisplay, withInputLock } from './input/lock.ts';
export { closeTooltip } from './input/passing-popups.ts';
export { click, type ClickOptions, hover, locateForPointer } from './input/pointer.ts';
export { clickAt, drag } from './input/points.ts';
export { scroll, scrollIntoView } from './input/scroll.ts';
export { changeWindow, commandWindow, placeWindow } from './input/windows.ts';
export { openDialogs, requireOnlyDialogs } from './observe/dialogs.ts';
export { diffTrees } from './observe/diff.ts';
export type { Outcome } from './observe/outcome.ts';
export { readWithValues, settle } from './observe/settle.ts';
export { looksLikeTick, textOf } from './observe/ticks.ts';
export { controlsView } from './render/controls-view.ts';
export { requireProvableAbsence, verify } from './observe/verify.ts';
export { shorten } from './render/node-line.ts';
export { type ElementSummary, summarize, summarizeAll } from './render/summary.ts';
export {
  compactTree,
  type JsonNode,
  jsonTree,
  propertiesOf,
  readTreeDetails,
  shownNodes,
  type TreeOptions,
} from './render/tree-format.ts';
export {
  annotationsOf,
  type HighlightStyle,
  INSPECT_MODES,
  type InspectItem,
  type InspectMode,
  wantsActionOverlay,
} from './screen/annotations.ts';
export { encodeJpeg, encodePng, fittedSize, fitWithin, saveScreenshot } from './screen/images.ts';
export {
  ocrText,
  type OcrWord,
  recognizeFile,
  recognizePixels,
  recognizeScreen,
  renderOcr,
} from './screen/ocr.ts';
export {
  cropped,
  currentWindow,
  monitorOf,
  type Picture,
  takePicture,
  uncover,
  windowsCovering,
} from './screen/window-picture.ts';
