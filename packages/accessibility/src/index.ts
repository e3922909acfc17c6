export {
  cellAddress,
  cellsIn,
  clipRange,
  parseCellAddress,
  parseCellRange,
  rangeAddress,
  TO_THE_END,
} from './cells.ts';
export { type Capture, type HandInput, UNKNOWN_CHARACTER } from './capture-port.ts';
export type { Check } from './check.ts';
export type { Driver, Fate } from './driver.ts';
export {
  centerOf,
  containsPoint,
  enclosingRect,
  gapBeside,
  intersection,
  type Point,
  type Rect,
  sameRect,
  SIDES,
} from './geometry.ts';
export { asksForHeadless } from './headless.ts';
export type { Direction, InputPort, KeyStroke, Modifier, MouseButton, NamedKey } from './input-port.ts';
export type { LaunchedProcess, LaunchPort } from './launch-port.ts';
export { fold, type NameFilter, passesFilter } from './name-filter.ts';
export {
  type CellPosition,
  type CellRange,
  type Detail,
  flatten,
  type NodeRef,
  type Owner,
  parentsOf,
  type Range,
  type UiNode,
} from './node.ts';
export { type Role, ROLES } from './roles.ts';
export {
  type ClipboardPort,
  hasReached,
  isShowing,
  LABEL_POSITIONS,
  type Monitor,
  type NativeWindow,
  type Overlay,
  type OverlayBox,
  type OverlayLabel,
  type OverlayPort,
  type Pixels,
  type ScreenPort,
  type WindowCommand,
  type WindowPort,
} from './screen-port.ts';
export {
  type AppWindow,
  type ElementAction,
  exited,
  MAX_TEXT_LENGTH,
  notResponding,
  type Pacing,
  type SheetPort,
  type TextSpan,
  type TreePort,
} from './tree-port.ts';
export { modifierNamed, parseKeys, plainKey, textToStrokes } from './keys.ts';
export { bannerPatch, boxPatches, type Patch, type RenderText } from './overlay-layout.ts';
export { type DateBox, type DatePart, digitsOf, joinDate } from './dates.ts';
