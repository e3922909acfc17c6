import type { Tool, ToolDefinition } from '@terminator-kit/core';
import { askUser } from './ask-user.ts';
import { browserTools } from './browser/index.ts';
import { delay } from './delay.ts';
import { withFallbackWarning } from './fallback-warning.ts';
import { fileTools } from './files/index.ts';
import { refusedTools } from './refusals.ts';
import { withBanner } from './screen/action-marks.ts';
import { clipboardTools } from './screen/clipboard-tools.ts';
import { overlayTools } from './screen/overlay-tools.ts';
import { screenshotTools } from './screen/screenshot-tools.ts';
import { applicationTools } from './ui/application-tools.ts';
import { clickByOldIndex, clickElement } from './ui/click-tools.ts';
import type { DesktopAccess } from './ui/context.ts';
import { elementTools } from './ui/element-tools.ts';
import { chooseFile } from './ui/file-dialog-tool.ts';
import { pressKey, pressKeyGlobal, typeIntoElement } from './ui/keyboard-tools.ts';
import { invokeElement, mouseDrag, scrollElement } from './ui/pointer-tools.ts';
import { readTableTool, writeTableTool } from './ui/table-tools.ts';
import { textTools } from './ui/text-tools.ts';
import { valueTools } from './ui/value-tools.ts';
import { windowTools } from './ui/window-tools.ts';
import { getFocusedWindowTree, getWindowTree } from './ui/window-tree.ts';

/** Every tool, in the order in which tool lists show them. */
const TOOLS: ToolDefinition<DesktopAccess>[] = [
  ...applicationTools,
  getWindowTree,
  getFocusedWindowTree,
  ...elementTools,
  readTableTool,
  writeTableTool,
  ...textTools,
  clickElement,
  ...clickByOldIndex,
  invokeElement,
  typeIntoElement,
  pressKey,
  pressKeyGlobal,
  ...valueTools,
  chooseFile,
  scrollElement,
  mouseDrag,
  ...windowTools,
  ...browserTools,
  ...screenshotTools,
  ...overlayTools,
  ...clipboardTools,
  delay,
  askUser,
  ...fileTools,
  ...refusedTools,
];

export function desktopTools(access: DesktopAccess): Tool[] {
  return TOOLS.map((define) => define(access)).map((tool) =>
    tool.usesDesktop ? withFallbackWarning(withBanner(tool, access)) : tool,
  );
}
