export {
  type BrowserScriptArguments,
  chooseBrowser,
  evaluateInBrowser,
  isBrowserProcess,
  listDom,
  reportedFailure,
  resultText,
} from './browser/index.ts';
export { INSTRUCTIONS } from './instructions.ts';
export { type DesktopAccess, openedPids } from './ui/context.ts';
export { MASK } from './ui/keyboard-tools.ts';
export { listedIndexes } from './ui/indexes.ts';
export type { Witness } from './ui/run-action.ts';
export { describeScreen } from './ui/describe-screen.ts';
export { desktopTools } from './tool-table.ts';
