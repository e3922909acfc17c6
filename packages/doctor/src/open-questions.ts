import type { Rect } from '@terminator-kit/accessibility';
import { AutomationError, type ToolArguments, type ToolResult } from '@terminator-kit/core';

export type Call = (tool: string, args: ToolArguments) => Promise<ToolResult>;
export type Step = [name: string, run: (call: Call) => Promise<string>];

interface Summary {
  bounds: Rect | null;
  window_title: string;
  selector: string;
}

/** What the questions are put to: an editor's window, with a long text in it. */
export interface Editor {
  window: string;
  dialogKeys: string;
  /** A word on every line. */
  word: string;
}

const CANCEL = 'role:Button && name:"Cancel" && visible:true';

/**
 * What the sources on Windows and macOS leave open. Each step says what it saw, so that its line settles the
 * question for whoever reads the report. None needs another.
 */
export function openQuestions({ window, dialogKeys, word }: Editor): Step[] {
  const text = `${window} >> (role:Edit || role:Document) && visible:true`;
  const find = async (call: Call, selector: string): Promise<Summary[]> =>
    ((await call('find_elements', { selector, timeout_ms: 1000 })).data as { elements: Summary[] }).elements;

  const tree = async (call: Call): Promise<string> => {
    const { ui_tree } = (await call('get_window_tree', {})).data as { ui_tree: string };
    const count = ui_tree.split('\n').length;
    if (count > 1) return `${count} elements were read, with the permissions listed above`;
    throw new AutomationError('PlatformError', 'The window shows no elements', {
      hint: 'On macOS, grant Screen Recording too, and say whether that changes this line.',
    });
  };

  const scale = async (call: Call): Promise<string> => {
    const { target, screen_area, original_size } = (await call('capture_screenshot', {})).data as {
      target: Summary;
      screen_area: Rect;
      original_size: { width: number; height: number };
    };
    const inner = await find(call, text);
    const seen = `window ${show(target.bounds)}, text ${show(inner[0]?.bounds)}, captured ${show(screen_area)} as ${original_size.width}x${original_size.height}`;
    const [outer, page] = [target.bounds, inner[0]?.bounds];
    // The text is most of the window's width, unless the two are measured at different scales.
    if (outer && page && page.x >= outer.x && page.width <= outer.width && page.width > 0.8 * outer.width)
      return seen;
    throw new AutomationError('PlatformError', `The tree and the screen disagree: ${seen}`);
  };

  const scrollBar = async (call: Call): Promise<string> => {
    const [bar] = await find(call, `${window} >> role:ScrollBar`);
    if (!bar) return 'the editor shows none';
    const position = async (): Promise<unknown> =>
      ((await call('get_range_value', { selector: bar.selector })).data as { value: number }).value;
    const before = await position().catch(() => undefined);
    if (before === undefined) return `${show(bar.bounds)}, with no range`;
    await call('scroll_element', { selector: text, direction: 'up', amount: 1 });
    return `${show(bar.bounds)}, went from ${before} to ${await position()} for one step up from the end`;
  };

  const ocr = async (call: Call): Promise<string> => {
    const { data } = await call('get_window_tree', { include_ocr: true });
    const { ocr_tree = '', ocr_error } = data as { ocr_tree?: string; ocr_error?: string };
    if (ocr_tree.includes(word)) return `"${word}" was read from the screen`;
    throw new AutomationError('PlatformError', ocr_error ?? `"${word}" was not read from the screen`);
  };

  const fileDialog = async (call: Call): Promise<string> => {
    await call('press_key', { key: dialogKeys });
    try {
      const { element } = (
        await call('click_element', { selector: CANCEL, verify_element_not_exists: CANCEL })
      ).data as { element: Summary };
      return `Cancel was clicked in "${element.window_title}", of the editor's own process`;
    } catch (error) {
      // Otherwise the dialog would keep the editor from closing.
      await call('invoke_element', { selector: CANCEL, timeout_ms: 1000 }).catch(() => undefined);
      throw error;
    }
  };

  return [
    ['tree', tree],
    ['scale', scale],
    ['scroll bar', scrollBar],
    ['OCR', ocr],
    ['file dialog', fileDialog],
  ];
}

function show(rect: Rect | null | undefined): string {
  return rect ? `${rect.width}x${rect.height} at ${rect.x},${rect.y}` : 'with no bounds';
}
