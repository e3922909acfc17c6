import { UnsupportedOperationError } from './errors.ts';

/** Exported so that a file which imports it still loads, and fails by name only if it makes one. */
export const WindowManager = function WindowManager(): never {
  throw new UnsupportedOperationError(
    'WindowManager is not supported. An Element has activateWindow, maximizeWindow and minimizeWindow.',
  );
} as unknown as new () => never;
