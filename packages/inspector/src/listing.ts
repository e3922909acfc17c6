import { type Progress, shorten } from '@terminator-kit/core';
import { type Desktop, type Element, ownersWithWindows } from '@terminator-kit/desktop';
import { depthOf, findControls } from './controls.ts';
import { highlight } from './highlight.ts';

const LONGEST_NAME = 60;
const SELECTOR_COLUMN = 44;

export interface InspectOptions {
  selector?: string;
  html?: string;
  hidden?: boolean;
  open?: boolean;
}

export async function printInspection(
  desktop: Desktop,
  app: string | undefined,
  options: InspectOptions,
  terminal: { say(text: string): void; warn(text: string): void },
  progress: Progress,
): Promise<void> {
  const { selector, html } = options;
  const elements = await findControls(desktop, { ...options, app }, progress);
  for (const element of elements)
    terminal.say(lineOf(element, selector === undefined ? depthOf(element) : 0));
  if (selector !== undefined)
    terminal.say(`${elements.length} ${elements.length === 1 ? 'match' : 'matches'}`);
  else if (!app) {
    const others = new Set(ownersWithWindows(desktop).map(({ processName }) => processName));
    if (others.size > 1)
      terminal.warn(`That is the application in front. These are open: ${[...others].join(', ')}`);
  }
  if (html) {
    await (await import('./page.ts')).writeInspectPage(html, desktop, elements, progress);
    terminal.say(`Page: ${html}`);
  }
  if (selector !== undefined && !desktop.driver.private) await highlight(desktop, elements, progress);
}

function lineOf({ node, app }: Element, depth: number): string {
  const shortened = shorten(node.name.replace(/\s+/g, ' '), LONGEST_NAME);
  const state = !node.visible ? ' (hidden)' : node.enabled ? '' : ' (disabled)';
  const title = `${'  '.repeat(depth)}[${node.role}] ${shortened}`.trimEnd() + state;
  return `${title.padEnd(SELECTOR_COLUMN)}  ${app.selectorFor(node)}`;
}
