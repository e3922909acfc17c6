export { checkWindows } from './checks.ts';
export { openWindowsDriver } from './driver.ts';
export { checkFrozenWindow } from './frozen-window.ts';
