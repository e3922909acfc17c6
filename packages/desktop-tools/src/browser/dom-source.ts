import { flatten } from '@terminator-kit/accessibility';
import { type DomElement, type DomReading, readDom } from '@terminator-kit/browser';
import { AutomationError, type InferFields, type Progress, type ToolCall } from '@terminator-kit/core';
import { commandWindow, describe, type Desktop, type Element, refresh } from '@terminator-kit/desktop';
import { type Region, rememberIndexes } from '../ui/indexes.ts';
import type { TreeSource } from '../ui/tree-source.ts';
import { inFrontTab, requireBrowserOf } from './reach.ts';
import { type inspectFields } from '../screen/overlay-tools.ts';

export const domFields = {
  include_browser_dom: {
    type: 'boolean',
    default: false,
    description: "Also list the page's DOM elements in view.",
  },
  browser_dom_max_elements: { type: 'integer', minimum: 1, default: 200 },
} as const;

/** Lists the page of a browser window, and makes that listing the one that `dom` indexes refer to. */
export async function listDom(
  desktop: Desktop,
  window: Element,
  most: number,
  call: ToolCall,
): Promise<DomReading & { text: string }> {
  const reading = await read(desktop, window, most, call.progress);
  const regions = reading.elements.map((element): Region => ({
    label: labelOf(element),
    listedAt: element.bounds,
    async locate(progress) {
      const now = await refresh(desktop, window, {}, progress);
      if (now.window.native?.active === false) await commandWindow(desktop, now.window, 'activate', progress);
      const { url, elements } = await read(desktop, now, most, progress);
      const alike = (list: DomElement[]): DomElement[] =>
        list.filter((other) => labelOf(other) === labelOf(element));
      const [before, after] = [alike(reading.elements), alike(elements)];
      if (url !== reading.url || before.length !== after.length) return undefined;
      const { bounds: found, coveredBy } = after[before.indexOf(element)] ?? {};
      if (coveredBy) {
        throw new AutomationError('ElementObscured', `${labelOf(element)} is covered by a <${coveredBy}>`, {
          hint: 'Close what lies over it first. To click there all the same, give x and y.',
        });
      }
      // Among twins, such as each row's Delete, one that has moved may be another row's.
      return before.length === 1 || (found?.x === element.bounds.x && found.y === element.bounds.y)
        ? found
        : undefined;
    },
  }));
  rememberIndexes(
    call.connection,
    'dom',
    regions.map((region) => ({ region })),
  );
  const lines = reading.elements.map((element, at) => {
    const { x, y, width, height } = element.bounds;
    return `#${at + 1} ${labelOf(element)} (bounds: [${x},${y},${width},${height}])`;
  });
  return { ...reading, text: lines.join('\n') };
}

export const domSource: TreeSource<InferFields<typeof domFields & typeof inspectFields>> = {
  errorField: 'browser_dom_error',
  wanted: (args) => args.include_browser_dom || args.show_overlay === 'dom',
  async read(desktop, window, args, call) {
    const { text, elements, truncated } = await listDom(desktop, window, args.browser_dom_max_elements, call);
    return {
      browser_dom: text,
      browser_dom_count: elements.length,
      ...(truncated && { browser_dom_truncated: true }),
    };
  },
};

async function read(
  desktop: Desktop,
  window: Element,
  most: number,
  progress: Progress,
): Promise<DomReading> {
  const browser = await requireBrowserOf(desktop, window, progress);
  // The page knows its own layout, and the accessibility tree where the page lies on screen.
  const page = flatten(window.window.node).find(({ role, visible }) => role === 'Document' && visible);
  if (page) await describe(desktop, [page], ['bounds'], progress);
  return inFrontTab(browser, progress, (tab) =>
    progress.within({ timeoutMs: 30_000, what: 'Reading the page' }, (limited) =>
      readDom(tab, most, page?.bounds, limited),
    ),
  );
}

function labelOf({ tag, classes, text, id }: DomElement): string {
  const parts = [`[${tag}]`, classes.length > 0 && `[.${classes.join('.')}]`, text, id && `#${id}`];
  return parts.filter(Boolean).join(' ').replace(/\s+/g, ' ');
}
