import { joinSelectors, parseSelector } from '@terminator-kit/selector';
import { type Caller, elementInfo, type Reply } from './calls.ts';
import type {
  ActOptions,
  ClickOptions,
  Effect,
  ElementInfo,
  Image,
  Match,
  TableRows,
  WaitOptions,
} from './types.ts';

/** A selector. Each call finds the element afresh, and waits until it can do what is asked. */
export interface DesktopLocator {
  readonly selector: string;
  /** Searches inside this one's matches. */
  locator(selector: string): DesktopLocator;
  /** From 0; negative counts from the end. */
  nth(index: number): DesktopLocator;

  waitFor(
    condition?: 'exists' | 'visible' | 'enabled' | 'focused',
    options?: WaitOptions,
  ): Promise<ElementInfo>;
  /** Looks once, unless given a timeout. */
  exists(options?: WaitOptions): Promise<boolean>;
  all(options?: WaitOptions): Promise<Match[]>;
  /** What a field or a label holds, else the element's name. */
  text(options?: WaitOptions): Promise<string>;
  rangeValue(options?: WaitOptions): Promise<number>;
  options(options?: WaitOptions): Promise<string[]>;
  /** `range` is like `B7`, `A1:D20` or `500:520`; without it, a sheet's used range or the first 50 rows. */
  readTable(range?: string, options?: WaitOptions & { formulas?: boolean }): Promise<TableRows>;
  /** All the text of a document or a field, on screen or not. */
  readText(options?: WaitOptions): Promise<string>;
  screenshot(options?: WaitOptions & { maxDimension?: number }): Promise<Image>;
  /** `color` is 0xBBGGRR. */
  highlight(options?: WaitOptions & { color?: number; durationMs?: number; text?: string }): Promise<void>;

  click(options?: ClickOptions): Promise<Effect>;
  /** The default action, with no pointer. */
  invoke(options?: ActOptions): Promise<Effect>;
  /** Replaces a field's text and reads it back. A window gets the keys wherever its focus is. */
  type(
    text: string,
    options?: ActOptions & { clearBeforeTyping?: boolean; verifyAction?: boolean },
  ): Promise<Effect>;
  /** Such as `{Enter}` or `Ctrl+S`. */
  press(keys: string, options?: ActOptions): Promise<Effect>;
  setValue(value: string | number, options?: ActOptions): Promise<Effect>;
  /** Plain numbers become numbers, and all else stays text. `at` is the first cell, such as `B2`. */
  writeTable(
    at: string,
    rows: (string | number | null)[][],
    options?: ActOptions & { formulas?: boolean; asText?: boolean },
  ): Promise<Effect>;
  /** Selects a passage, replaces it, or puts the caret beside it. `occurrence` counts from 1. */
  selectText(
    text: string,
    options?: ActOptions & {
      occurrence?: number;
      replaceWith?: string;
      all?: boolean;
      caret?: 'start' | 'end';
    },
  ): Promise<Effect>;
  /** For a window, such as `File > Save As`. */
  chooseMenuItem(path: string, options?: ActOptions): Promise<Effect>;
  selectOption(name: string, options?: ActOptions): Promise<Effect>;
  /** For a check box, radio button, tab or list item. */
  setSelected(state: boolean, options?: ActOptions): Promise<Effect>;
  setToggled(state: boolean, options?: ActOptions): Promise<Effect>;
  scroll(direction: 'up' | 'down' | 'left' | 'right', pages?: number, options?: ActOptions): Promise<Effect>;

  activateWindow(options?: ActOptions): Promise<Effect>;
  maximizeWindow(options?: ActOptions): Promise<Effect>;
  minimizeWindow(options?: ActOptions): Promise<Effect>;
  closeWindow(options?: ActOptions): Promise<Effect>;
}

export function createLocator(caller: Caller, selector: string): DesktopLocator {
  parseSelector(selector);
  const act = (tool: string, args: Reply, options?: ActOptions): Promise<Effect> =>
    caller.act(tool, { selector, ...args }, options);
  const read = <T>(tool: string, args: Reply, options?: WaitOptions): Promise<T> =>
    caller.reply<T>(tool, { selector, ...args }, options);
  const waitFor: DesktopLocator['waitFor'] = async (condition, options) =>
    elementInfo((await read<Reply>('wait_for_element', { condition }, options)).element);
  return {
    selector,
    locator: (inner) => createLocator(caller, joinSelectors(selector, inner)),
    nth: (index) => createLocator(caller, joinSelectors(selector, `nth:${index}`)),

    waitFor,
    exists: async (options) =>
      (await read<{ exists: boolean | null }>('validate_element', {}, { timeoutMs: 0, ...options }))
        .exists === true,
    async all(options) {
      const { elements } = await read<{ elements: Reply[] }>(
        'find_elements',
        { limit: Number.MAX_SAFE_INTEGER },
        options,
      );
      const usual = { enabled: true, is_visible: true, is_selected: false, is_toggled: false };
      return elements.map((element) => elementInfo({ ...usual, ...element }));
    },
    text: async (options) => (await waitFor('exists', options)).text,
    rangeValue: async (options) => (await read<{ value: number }>('get_range_value', {}, options)).value,
    options: async (options) => (await read<{ options: string[] }>('list_options', {}, options)).options,
    readTable: (range, options) => read('read_table', { range }, options),
    readText: async (options) => (await read<{ text: string }>('read_text', {}, options)).text,
    screenshot: (options) => caller.image({ selector }, options),
    highlight: async (options) => void (await read('highlight_element', {}, options)),

    click: (options) => act('click_element', {}, options),
    invoke: (options) => act('invoke_element', {}, options),
    type: (text, options) => act('type_into_element', { text_to_type: text }, options),
    press: (key, options) => act('press_key', { key }, options),
    setValue: (value, options) => act('set_value', { value }, options),
    writeTable: (at, rows, options) => act('write_table', { at, rows }, options),
    selectText: (text, options) => act('select_text', { text }, options),
    chooseMenuItem: (path, options) => act('invoke_element', { menu_path: path }, options),
    selectOption: (name, options) => act('select_option', { option_name: name }, options),
    setSelected: (state, options) => act('set_selected', { state }, options),
    setToggled: (state, options) => act('set_toggled', { state }, options),
    scroll: (direction, pages = 1, options) => act('scroll_element', { direction, amount: pages }, options),

    activateWindow: (options) => act('activate_element', {}, options),
    maximizeWindow: (options) => act('maximize_window', {}, options),
    minimizeWindow: (options) => act('minimize_window', {}, options),
    closeWindow: (options) => act('close_element', {}, options),
  };
}
