import { formatTable, isRecord, type ToolResult } from '@terminator-kit/core';
import type { ElementSummary } from '@terminator-kit/desktop';
import { outcomeOfRun, type RunRecord } from '@terminator-kit/workflow';
import { inShellWords } from './wording.ts';

type Reply = Record<string, unknown>;

/** Each numbers its entries from 1, so each has its own sign for them. */
const LISTINGS = { ui_tree: '@', ocr_tree: '@o', browser_dom: '@d' };
/** What an action reports of its own, beyond its element and its effect. */
const ACTION_FACTS = [
  ...['http_status', 'url', 'path', 'range', 'selected_range', 'passage', 'replaced'],
  ...['key_pressed', 'text_typed', 'option_selected', 'value_set_to', 'state_set_to'],
];
const STATES = { is_selected: 'selected', is_toggled: 'toggled' } as const;

const oneLine = (text: string): string => text.replace(/\r\n|[\n\r\u2028\u2029]/g, '\\n');
const listOf = <T>(value: unknown): T[] => (Array.isArray(value) ? (value as T[]) : []);

function elementLine(element: Partial<ElementSummary>): string {
  const { role, name = '', text, enabled, is_visible } = element;
  const details = [
    text && text !== name && `value: ${text}`,
    enabled === false && 'disabled',
    is_visible === false && 'hidden',
    ...Object.entries(STATES).map(([field, word]) => element[field as keyof typeof STATES] && word),
  ].filter(Boolean);
  return oneLine(`[${role}] ${name}`.trim() + (details.length > 0 ? ` (${details.join(', ')})` : ''));
}

/** Nearly every control is focusable, so that says nothing. */
function withoutFocusable(lines: string): string {
  return lines.replace(/ \(focusable\)$|, focusable(?=[,)])|(?<= \()focusable, /gm, '');
}

/** Leaves out what goes without saying: a closed window's parts, and that a click has moved the focus. */
function shortDiff(diff: string, windowClosed: boolean): string[] {
  const lines = withoutFocusable(diff)
    .split('\n')
    .filter((line) => !/^[+-] \[(Pane|Group|Tab)\]$/.test(line))
    .filter((line, at, all) => !windowClosed || !line.startsWith('-') || all[at + 1]?.startsWith('+'));
  const unfocused = lines.map((line) =>
    line.slice(1).replace(/ \(focused\)$|, focused\b|(?<= \()focused, /, ''),
  );
  const isPair = (at: number): boolean =>
    lines[at]?.[0] === '-' && lines[at + 1]?.[0] === '+' && unfocused[at] === unfocused[at + 1];
  const others = lines.filter((_, at) => !isPair(at) && !isPair(at - 1));
  const shown = others.length > 0 ? others : lines.filter((line) => /^\+.*\bfocused\b/.test(line));
  return shown.map((line) => (line.startsWith('…') ? inShellWords(line) : line));
}

function action(reply: Reply): string[] {
  const subject = (reply.element ?? reply.application) as ElementSummary | undefined;
  const place = reply.application ? ` (process:${String(reply.process)})` : '';
  const named = subject && elementLine({ role: subject.role, name: subject.name }) + place;
  const facts = ACTION_FACTS.filter((name) => reply[name] != null).map(
    (name) => `${name.replaceAll('_', ' ')} ${JSON.stringify(reply[name])}`,
  );
  const effect =
    reply.effect === 'unconfirmed' ? 'unconfirmed (sent, but nothing shows that it worked)' : 'ok';
  const told = [named, ...facts].filter(Boolean).join(', ');
  return [
    told ? `${effect}: ${told}` : effect,
    ...listOf<string>(reply.opened_windows).map((title) => `opened: ${oneLine(title)}`),
    ...listOf<string>(reply.closed_windows).map((title) => `closed: ${oneLine(title)}`),
    ...(reply.has_ui_changes ? shortDiff(String(reply.ui_diff), reply.closed_windows !== undefined) : []),
  ];
}

function table({ range, headers, rows, formulas, next_range }: Reply): string[] {
  const line = (cells: unknown[]): string =>
    cells.map((cell) => oneLine(String(cell ?? '')).replaceAll('\t', '\\t')).join('\t');
  return [
    `range: ${String(range ?? 'empty')}`,
    ...(listOf(headers).some(Boolean) ? [line(listOf(headers))] : []),
    ...listOf<unknown[]>(rows).map(line),
    ...Object.entries(isRecord(formulas) ? formulas : {}).map(([cell, text]) => `${cell}: ${String(text)}`),
    ...(next_range ? [`more: --range ${String(next_range)}`] : []),
  ];
}

const PRINTERS: Record<string, (reply: Reply) => string[]> = {
  get_window_tree: ({ other_windows }) =>
    listOf<string>(other_windows).map((title) => `also open: ${oneLine(title)}`),
  find_elements: ({ elements, count, next_offset }) => [
    ...listOf<ElementSummary>(elements).map((found) => `${elementLine(found)}  ${oneLine(found.selector)}`),
    ...(count === 0 ? ['No match.'] : []),
    ...(next_offset ? [`more: --offset ${String(next_offset)} (${String(count)} in all)`] : []),
  ],
  wait_for_element: ({ element }) => [elementLine(element as ElementSummary)],
  read_text: ({ text, matches, count }) =>
    typeof text === 'string' ? [text] : [...listOf<string>(matches).map(oneLine), `${String(count)} found`],
  read_table: table,
  capture_screenshot: ({ screen_area: area, final_size: size }) => {
    const [{ x, y, width, height }, picture] = [area, size] as [Reply, Reply];
    return [`${picture.width}x${picture.height} pixels, of the ${width}x${height} at ${x},${y} on screen`];
  },
  get_applications_and_windows_list({ applications }) {
    const rows = listOf<Reply>(applications).flatMap(({ suggested_selector, windows, is_focused, state }) =>
      (listOf<string>(windows).length > 0 ? listOf<string>(windows) : ['']).map((title, at) => [
        String(suggested_selector),
        oneLine(title),
        state ? String(state).replaceAll('_', ' ') : is_focused && at === 0 ? 'in front' : '',
      ]),
    );
    return [rows.length > 0 ? formatTable(rows) : 'No window is open.'];
  },
  save_sequence: ({ path, actions, yaml }) => {
    const steps = listOf<string>(actions);
    if (typeof path !== 'string') return [...steps.map((step) => `# ${step}`), String(yaml).trimEnd()];
    return [`Saved ${steps.length} ${steps.length === 1 ? 'step' : 'steps'} in ${path}`];
  },
};

export interface Described {
  text: string;
  /** Trees, which may be too long to print. */
  listing: string;
  warnings: string[];
  failed: boolean;
}

/** A tool's reply as plain lines. One that has no form of its own is printed as JSON. */
export function describeReply(tool: string, data: ToolResult['data']): Described {
  if (typeof data === 'string') return { text: data, listing: '', warnings: [], failed: false };
  const { action: _, timestamp: __, warnings, hint, ...rest } = data;
  const reply = Object.fromEntries(Object.entries(rest).filter(([name]) => !(name in LISTINGS)));
  const printer = PRINTERS[tool] ?? ('effect' in reply ? action : () => [JSON.stringify(reply, null, 1)]);
  const listings = Object.entries(LISTINGS)
    .filter(([name]) => data[name] !== undefined)
    .map(([name, sign]) =>
      typeof data[name] === 'string'
        ? withoutFocusable(data[name]).replace(/^( *)#(?=\d)/gm, `$1${sign}`)
        : JSON.stringify(data[name], null, 1),
    );
  const notes = Object.keys(reply).filter((name) => /_(error|folded)$/.test(name));
  return {
    text: printer(reply).join('\n'),
    listing: listings.join('\n'),
    warnings: [...listOf<string>(warnings), hint, ...notes.map((name) => reply[name])]
      .filter((note) => typeof note === 'string')
      .map((note) => inShellWords(note.replace(/ \(set fail_on_error .*/, ''))),
    failed: hasFailed(tool, data),
  };
}

/** As for grep, finding nothing is a failure, so that a shell can branch on it. */
function hasFailed(tool: string, reply: Reply): boolean {
  if (tool === 'execute_sequence') return outcomeOfRun(reply as unknown as RunRecord).verdict !== 'success';
  const foundNothing = (tool === 'find_elements' || tool === 'read_text') && reply.count === 0;
  return (
    reply.status === 'failed' || reply.status === 'cancelled' || Boolean(reply.exit_status) || foundNothing
  );
}
