import { AutomationError, type ToolArguments } from '@terminator-kit/core';
import type { VerbName } from './names.ts';

/** The flags that belong to a verb and to no tool. */
export interface OwnFlags {
  all?: boolean;
  enter?: boolean;
  force?: boolean;
  json?: boolean;
  off?: boolean;
  output?: string;
  port?: string;
  stdin?: boolean;
  table?: boolean;
}

export interface PlannedCall {
  tool: string;
  args: ToolArguments;
  /** The text in this argument is data, in which `{Enter}` is no key. */
  data?: { argument: string; length: number };
}

interface Verb {
  /** Their arguments become its flags, and the first one's description its help. */
  tools: readonly string[];
  /** In commander's notation, each with its description. */
  operands?: Record<string, string>;
  usage?: string;
  /** The arguments that its operands fill. */
  fills?: readonly string[];
  /** Arguments that its help describes, although tool lists leave them out. */
  shown?: readonly string[];
  flags?: Record<string, string>;
  plan?(operands: string[], args: ToolArguments, own: OwnFlags): PlannedCall;
}

const TARGET = "an @index of the latest tree, or a selector such as 'role:Button && name:Save'";
const OPTIONAL_TARGET = { '[target]': `${TARGET}; without it, the window in front` };
/** In characters. What is hidden is folded first, and the rest then goes to a file. */
export const LONGEST_TREE = 12_000;
const AIM = ['selector', 'index'];
const LOOKS_LIKE_TARGET = /^(@[od]?\d+$|(role|name|process|text|cell|id|ocr):\S)/i;

function aim(target: string | undefined): ToolArguments {
  if (target === undefined) return {};
  // An unset shell variable must not turn into "the whole window".
  if (target.trim() === '') throw badUsage('The target is empty');
  const [, listing, index] = /^@([od]?)(\d+)$/.exec(target) ?? [];
  if (index === undefined) return { selector: target };
  return { index: Number(index), ...(listing && { vision_type: listing === 'o' ? 'ocr' : 'dom' }) };
}

/** For `[target] TEXT`. A lone target is a line that has lost its text, and must not be typed. */
function aimAndText(operands: string[], what: 'text' | 'keys', piped = false): [ToolArguments, string] {
  const [text, target] = operands.toReversed();
  if (text === undefined) throw badUsage(`Give the ${what}`);
  // A command that failed before the pipe must not wipe the field.
  if (piped && text === '') throw badUsage("Standard input is empty. To clear a field, give '' as the text");
  if (piped || target !== undefined || !LOOKS_LIKE_TARGET.test(text)) return [aim(target), text];
  const otherwise = what === 'text' ? '. If that is the text, put a target before it, or use --stdin' : '';
  throw badUsage(`Give the ${what} after the target${otherwise}`);
}

export function badUsage(message: string): AutomationError {
  return new AutomationError('InvalidArgument', message);
}

export const VERB_TABLE: Record<VerbName, Verb> = {
  open: {
    tools: ['open_application', 'navigate_browser'],
    operands: {
      '<app>': 'a program, or a web address to show in a browser',
      '[arguments...]': 'for the program; put -- before them if any begins with a dash',
    },
    fills: ['app_name', 'arguments', 'url'],
    shown: ['timeout_ms'],
    plan([app = '', ...rest], args) {
      if (!/^(https?:\/\/|file:\/\/|about:)/i.test(app))
        return { tool: 'open_application', args: { app_name: app, arguments: rest, ...args } };
      if (rest.length > 0) throw badUsage('A web address takes no arguments. --process chooses the browser');
      return { tool: 'navigate_browser', args: { url: app, ...args } };
    },
  },
  tree: {
    tools: ['get_window_tree'],
    operands: { '[app]': "part of the application's name; without it, the window in front" },
    flags: { '--all': 'every element, with text, bounds and closed menus' },
    fills: ['controls_only'],
    plan: ([process], args, { all, json }) => ({
      tool: 'get_window_tree',
      args: {
        process,
        controls_only: !all && args.tree_output_format !== 'verbose_json',
        max_chars: json ? undefined : LONGEST_TREE,
        ...args,
      },
    }),
  },
  find: {
    tools: ['find_elements'],
    operands: { '<selector>': "such as 'role:Edit' or 'name:Total'" },
    fills: ['selector'],
    plan: ([selector], args) => ({ tool: 'find_elements', args: { selector, ...args } }),
  },
  click: {
    tools: ['click_element', 'invoke_element'],
    operands: { '[target]': TARGET },
    fills: AIM,
    shown: ['may_exit'],
    plan([target], args) {
      if ((target ?? args.menu_path ?? args.x) === undefined)
        throw badUsage('Give a target, --menu-path, or --x and --y');
      const tool = args.menu_path === undefined ? 'click_element' : 'invoke_element';
      return { tool, args: { ...aim(target), ...args } };
    },
  },
  type: {
    tools: ['type_into_element'],
    operands: { ...OPTIONAL_TARGET, '[text]': 'put -- before it if it begins with a dash' },
    usage: '[options] [target] <text>',
    flags: {
      '--enter': 'press Enter afterwards',
      '--stdin': 'take the text from standard input, which keeps a password off the command line',
    },
    fills: [...AIM, 'text_to_type'],
    plan(operands, args, { enter, stdin }) {
      const [target, text] = aimAndText(operands, 'text', stdin);
      return {
        tool: 'type_into_element',
        args: { ...target, text_to_type: enter ? `${text}{Enter}` : text, ...args },
        data: stdin ? { argument: 'text_to_type', length: text.length } : undefined,
      };
    },
  },
  key: {
    tools: ['press_key'],
    operands: { ...OPTIONAL_TARGET, '[keys]': "such as Enter, Ctrl+Shift+P or '{Tab}abc{Enter}'" },
    usage: '[options] [target] <keys>',
    fills: [...AIM, 'key'],
    shown: ['may_exit'],
    plan(operands, args) {
      const [target, key] = aimAndText(operands, 'keys');
      return { tool: 'press_key', args: { ...target, key, ...args } };
    },
  },
  select: {
    tools: ['select_option', 'set_selected'],
    operands: { '<target>': TARGET, '[option]': 'its exact name; without it, the target itself is checked' },
    flags: { '--off': 'uncheck or deselect the target' },
    fills: [...AIM, 'option_name', 'state'],
    plan([target, option_name], args, { off }) {
      if (option_name === undefined)
        return { tool: 'set_selected', args: { ...aim(target), state: !off, ...args } };
      if (off) throw badUsage('--off goes with a target alone, and no option');
      return { tool: 'select_option', args: { ...aim(target), option_name, ...args } };
    },
  },
  wait: {
    tools: ['wait_for_element'],
    operands: { '<target>': TARGET },
    fills: AIM,
    plan: ([target], args) => ({ tool: 'wait_for_element', args: { ...aim(target), ...args } }),
  },
  read: {
    tools: ['read_text', 'read_table'],
    operands: OPTIONAL_TARGET,
    flags: { '--table': 'print rows, with tabs between the cells; a cell: target or --range implies it' },
    fills: AIM,
    plan([target], args, { table }) {
      const asRows =
        table || args.range !== undefined || args.formulas || /(^|\s|>>)cell:/i.test(target ?? '');
      return { tool: asRows ? 'read_table' : 'read_text', args: { ...aim(target), ...args } };
    },
  },
  screenshot: {
    tools: ['capture_screenshot'],
    operands: OPTIONAL_TARGET,
    flags: { '-o, --output <file>': "a .jpg file to write; without it, one in the session's folder" },
    fills: AIM,
    plan([target], args, { output }) {
      if (/\.(png|jpe?g)$/i.test(target ?? '') && !target?.includes(':'))
        throw badUsage('Name the file with --output');
      if (output !== undefined && !/\.jpe?g$/i.test(output))
        throw badUsage('The picture is a JPEG, so its name must end in .jpg');
      return { tool: 'capture_screenshot', args: { ...aim(target), ...args } };
    },
  },
  windows: {
    tools: ['get_applications_and_windows_list'],
    plan: (_, args) => ({ tool: 'get_applications_and_windows_list', args }),
  },
  save: {
    tools: ['save_sequence'],
    operands: { '[file]': 'a .yml or .ts file; without it, the sequence is printed' },
    fills: ['path'],
    shown: ['name'],
    plan: ([path], args) => ({ tool: 'save_sequence', args: { path, ...args } }),
  },
  call: {
    tools: [],
    operands: { '<tool>': "the tool's name", '[json]': 'its arguments: a JSON object, or @FILE' },
    flags: { '--stdin': 'take the JSON from standard input' },
  },
  watch: { tools: [], flags: { '--port <number>': 'on 127.0.0.1; without it, any that is free' } },
  close: { tools: [], flags: { '--force': 'end its programs even if one asks about unsaved work' } },
};
