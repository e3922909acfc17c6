import type { Point } from '@terminator-kit/accessibility';
import { isRecord, type ToolArguments } from '@terminator-kit/core';
import type { ActionOptions, ActionResult, ClickResult } from '../data.ts';

export interface ActionReply {
  effect?: ActionResult['effect'];
  ui_diff?: string;
  has_ui_changes?: boolean;
  window_screenshot_path?: string;
  monitor_screenshot_paths?: string[];
  click_result?: Pick<ClickResult, 'method' | 'coordinates' | 'details'>;
  clicked_at?: Point;
}

/** Older scripts pass a boolean where the options are now. */
export function optionsOf<T extends object>(given: T | undefined): Partial<T> {
  return isRecord(given) ? given : {};
}

export function shotArguments(window?: boolean, monitors?: boolean): ToolArguments {
  return { include_window_screenshot: window, include_monitor_screenshots: monitors };
}

export function toolArguments(given: ActionOptions | undefined): ToolArguments {
  const options = optionsOf(given);
  const at = options.clickPosition;
  return {
    ...shotArguments(options.includeWindowScreenshot, options.includeMonitorScreenshots),
    highlight_before_action: options.highlightBeforeAction,
    try_focus_before: options.tryFocusBefore,
    try_click_before: options.tryClickBefore,
    ui_diff_before_after: options.uiDiffBeforeAfter,
    click_position: at && { x_percentage: at.xPercentage, y_percentage: at.yPercentage },
    click_type: options.clickType,
    // A script may go on to use the menu or tooltip that the pointer holds open.
    restore_cursor: options.restoreCursor ?? false,
    restore_focus: options.restoreFocus,
  };
}

export function sharedResult(reply: ActionReply, options?: ActionOptions): Omit<ActionResult, 'success'> {
  const wantsDiff = optionsOf(options).uiDiffBeforeAfter;
  return {
    effect: reply.effect,
    windowScreenshotPath: reply.window_screenshot_path,
    monitorScreenshotPaths: reply.monitor_screenshot_paths,
    uiDiff: wantsDiff ? { diff: reply.ui_diff ?? '', hasChanges: reply.has_ui_changes === true } : undefined,
  };
}

export function clickResult(reply: ActionReply, options?: ActionOptions): ClickResult {
  const { clicked_at: coordinates } = reply;
  const clicked = reply.click_result ?? {
    method: 'pointer',
    coordinates,
    details: `Clicked at ${coordinates?.x},${coordinates?.y}`,
  };
  return { ...clicked, ...sharedResult(reply, options) };
}
