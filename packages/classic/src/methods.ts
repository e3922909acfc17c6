import type { Desktop, Element, HighlightHandle, Locator } from './api.ts';

/** Every method of an interface, and whether it blocks. The compiler holds each table to its interface. */
type Timing<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: never[]) => Promise<unknown> ? 'async' : 'sync';
};

function all<const Name extends string, const Value>(value: Value, ...names: Name[]): Record<Name, Value> {
  return Object.fromEntries(names.map((name) => [name, value])) as Record<Name, Value>;
}

export const DESKTOP_METHODS: Timing<Desktop> = {
  ...all('sync', 'locator', 'locatorForProcess', 'root', 'focusedElement', 'application', 'applications'),
  ...all('async', 'getCurrentWindow', 'getCurrentApplication', 'getCurrentBrowserWindow'),
  ...all('async', 'windowsForApplication', 'verifyElementExists', 'verifyElementNotExists'),
  ...all('sync', 'openApplication', 'openUrl', 'navigateBrowser', 'openFile'),
  ...all('sync', 'activateApplication', 'activateBrowserWindowByTitle', 'clickAtBounds', 'clickByIndex'),
  ...all('async', 'pressKey', 'setZoom', 'getWindowTreeResultAsync', 'getAllApplicationsTree'),
  ...all('sync', 'getWindowTree', 'getWindowTreeResult', 'stopExecution', 'isCancelled'),
  ...all('async', 'run', 'runCommand', 'delay', 'executeBrowserScript', 'closeTab', 'captureBrowserDom'),
  ...all('async', 'listMonitors', 'getPrimaryMonitor', 'getActiveMonitor', 'getMonitorById'),
  ...all('async', 'getMonitorByName', 'captureMonitor', 'captureAllMonitors', 'captureScreenshot'),
  ...all('sync', 'captureWindowByProcess', 'screenshotToPng', 'screenshotToPngResized'),
  ...all('sync', 'screenshotToBase64Png', 'screenshotToBase64PngResized', 'screenshotResizedDimensions'),
  ...all('async', 'ocrImagePath', 'ocrScreenshot', 'performOcrForProcess', 'getClusteredTree'),
  ...all('async', 'performGeminiVisionForProcess', 'performOmniparserForProcess', 'geminiComputerUse'),
  ...all('sync', 'showInspectOverlay', 'hideInspectOverlay', 'stopHighlighting'),
  perform: 'async',
};

export const LOCATOR_METHODS: Timing<Locator> = {
  ...all('async', 'first', 'all', 'validate', 'waitFor'),
  ...all('sync', 'timeout', 'within', 'locator'),
};

export const ELEMENT_METHODS: Timing<Element> = {
  ...all('sync', 'id', 'role', 'name', 'attributes', 'bounds', 'text', 'getValue', 'getRangeValue'),
  ...all('sync', 'listOptions', 'processId', 'processName', 'monitor', 'capture', 'getTree', 'toString'),
  ...all('sync', 'isVisible', 'isEnabled', 'isFocused', 'isKeyboardFocusable', 'isToggled', 'isSelected'),
  ...all('sync', 'children', 'locator', 'parent', 'window', 'application'),
  ...all('async', 'click', 'executeBrowserScript'),
  ...all('sync', 'doubleClick', 'rightClick', 'hover', 'mouseDrag', 'mouseClickAndHold', 'mouseMove'),
  ...all('sync', 'mouseRelease', 'typeText', 'pressKey', 'setValue', 'invoke', 'scroll', 'selectOption'),
  ...all('sync', 'setToggled', 'setSelected', 'setRangeValue', 'performAction', 'focus', 'scrollIntoView'),
  ...all('sync', 'activateWindow', 'minimizeWindow', 'maximizeWindow', 'close', 'setTransparency'),
  highlight: 'sync',
};

export const HIGHLIGHT_METHODS: Timing<HighlightHandle> = { close: 'sync' };
