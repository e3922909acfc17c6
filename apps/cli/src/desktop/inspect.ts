import { describeError, headOf, Progress } from '@terminator-kit/core';
import { type Desktop, type Element, ownersWithWindows } from '@terminator-kit/desktop';
import { depthOf, findControls, highlight } from '@terminator-kit/inspector';
import { createRuntime } from '@terminator-kit/sdk';
import { parseSelector } from '@terminator-kit/selector';
import { untilInterrupted } from '../interruption.ts';
import { Terminal } from './terminal.ts';

const LONGEST_NAME = 60;
const SELECTOR_COLUMN = 44;

export interface InspectOptions {
  selector?: string;
  html?: string;
  hidden?: boolean;
  open?: boolean;
  display?: 'private' | 'current';
}

/** Gives the exit code. */
export function inspect(app: string | undefined, options: InspectOptions): Promise<number> {
  const terminal = new Terminal();
  const runtime = createRuntime({
    display: options.display,
    record: false,
    notify: (text) => terminal.warn(text),
  });
  return untilInterrupted(async (signal) => {
    try {
      if (options.selector !== undefined) parseSelector(options.selector);
      await Progress.run({ signal }, async (progress) =>
        show(await runtime.desktop(progress), app, options, terminal, progress),
      );
      return 0;
    } catch (error) {
      terminal.warn(describeError(error).replace('with open_application', 'first, or add --open'));
      return 1;
    } finally {
      await runtime.close();
    }
  });
}

async function show(
  desktop: Desktop,
  app: string | undefined,
  options: InspectOptions,
  terminal: Terminal,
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
    await (
      await import('@terminator-kit/inspector/page')
    ).writeInspectPage(html, desktop, elements, progress);
    terminal.say(`Page: ${html}`);
  }
  if (selector !== undefined && !desktop.driver.private) await highlight(desktop, elements, progress);
}

function lineOf({ node, app }: Element, depth: number): string {
  const name = node.name.replace(/\s+/g, ' ');
  const shortened = name.length > LONGEST_NAME ? `${headOf(name, LONGEST_NAME - 1)}…` : name;
  const state = !node.visible ? ' (hidden)' : node.enabled ? '' : ' (disabled)';
  const title = `${'  '.repeat(depth)}[${node.role}] ${shortened}`.trimEnd() + state;
  return `${title.padEnd(SELECTOR_COLUMN)}  ${app.selectorFor(node)}`;
}
