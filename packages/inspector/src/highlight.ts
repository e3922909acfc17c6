import type { Progress } from '@terminator-kit/core';
import { annotationsOf, type Desktop, type Element, visibleArea } from '@terminator-kit/desktop';

const HIGHLIGHT_MS = 3000;
const MOST_HIGHLIGHTS = 100;

/** The outlines go with this process, so it stays for as long as they should. */
export async function highlight(desktop: Desktop, elements: Element[], progress: Progress): Promise<void> {
  const showing = elements.filter(({ node }) => node.visible).slice(0, MOST_HIGHLIGHTS);
  const areas = await Promise.all(showing.map((element) => visibleArea(desktop, element, progress)));
  for (const area of areas) if (area) annotationsOf(desktop).highlight(area, { durationMs: HIGHLIGHT_MS });
  if (areas.some(Boolean)) await progress.sleep(HIGHLIGHT_MS).catch(() => undefined);
}
