export {
  type BrowserHost,
  closeBrowser,
  ensureBrowser,
  type RunningBrowser,
  runningBrowsers,
} from './browsers.ts';
export { brandOf, findBrowser } from './installed.ts';
export { closeTab, navigate, toUrl, type Visit } from './navigate.ts';
export { type DomElement, type DomReading, readDom, readZoom } from './page-facts.ts';
export { isBidi } from './protocols/connect.ts';
export { type Tab, unreachable } from './protocols/link.ts';
export { runScript, type ScriptOutcome } from './run-script.ts';
export { toFunctionBody } from './script-source.ts';
export { withActiveTab } from './tab.ts';
