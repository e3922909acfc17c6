import { LABEL_POSITIONS } from '@terminator-kit/accessibility';
import { hasCode, isRecord, type Progress, type Tool } from '@terminator-kit/core';
import {
  annotationsOf,
  describe,
  type Desktop,
  type Element,
  type HighlightStyle,
  takeTurn,
  wantsActionOverlay,
} from '@terminator-kit/desktop';
import type { DesktopAccess } from '../ui/context.ts';

/** Has a tool that acts on the desktop wait its turn, and name itself there. What it types is never shown. */
export function withBanner(tool: Tool, access: DesktopAccess): Tool {
  if (tool.effect === 'read') return tool;
  return {
    ...tool,
    async run(args, call) {
      const desktop = await access.desktop(call.progress);
      await takeTurn(desktop, call.turn ?? call.run, call.progress);
      if (!wantsActionOverlay(process.env, desktop.driver.private)) return tool.run(args, call);
      const text = [tool.name, args.app_name, args.process, args.selector].filter(Boolean).join('  ·  ');
      return annotationsOf(desktop).announce(text, () => tool.run(args, call));
    },
  };
}

/** Outlines the element that an action is about to use. The action goes ahead where nothing can be drawn. */
export async function outline(
  desktop: Desktop,
  { node }: Element,
  style: Record<string, unknown> | undefined,
  progress: Progress,
): Promise<void> {
  await describe(desktop, [node], ['bounds'], progress);
  try {
    if (node.bounds) annotationsOf(desktop).highlight(node.bounds, toHighlightStyle(style ?? {}));
  } catch (error) {
    if (!hasCode(error, 'UnsupportedOperation', 'MissingDependency')) throw error;
  }
}

function toHighlightStyle({
  color,
  duration_ms,
  text,
  text_position,
  font_style,
}: Record<string, unknown>): HighlightStyle {
  const font = isRecord(font_style) ? font_style : {};
  const number = (value: unknown, usual: number): number =>
    Number.isFinite(Number(value ?? NaN)) ? Number(value) : usual;
  return {
    color: number(color, 0x00ff00),
    durationMs: number(duration_ms, 500),
    text: text == null ? undefined : String(text),
    textPosition: LABEL_POSITIONS.find(
      (position) => position.toLowerCase() === String(text_position).toLowerCase(),
    ),
    fontSize: number(font.size, 14),
    fontBold: font.bold === true,
    fontColor: number(font.color, 0),
  };
}
