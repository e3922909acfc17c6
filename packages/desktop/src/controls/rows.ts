import { flatten, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { isPartlyListed } from '../find/large-tables.ts';
import { locate, locateAll } from '../find/locate.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { type Element, label } from '../find/views.ts';
import { type Acted, type ActionOptions, afterEarlierInput } from '../input/action.ts';
import { click } from '../input/pointer.ts';
import type { Expectation } from '../observe/outcome.ts';

const MAX_ROWS = 200;

interface RowOptions extends ActionOptions {
  /** What is selected already stays so. */
  add?: boolean;
  /** Every match, and not only the best. */
  all?: boolean;
}

/** Selects rows or deselects them as a person does, with clicks: few toolkits let their API add to a selection. */
export async function selectRows(
  desktop: Desktop,
  target: Target,
  state: boolean,
  options: RowOptions,
  progress: Progress,
): Promise<Acted & { rows: string[] }> {
  const element = await locate(desktop, target, { forInput: true }, progress);
  const again = { ...target, selectors: [element.selector], pid: element.app.owner.pid };
  const matches =
    options.all && !target.within ? (await locateAll(desktop, again, progress)).elements : [element];
  const rows = [...new Map(matches.map(rowOf).map((row) => [row.node.ref, row])).values()];
  if (rows.length > MAX_ROWS)
    throw new AutomationError('InvalidArgument', `${rows.length} rows match, and the limit is ${MAX_ROWS}`);
  if (options.all && !target.within) rows.forEach(requireWholeList);
  const modifier = desktop.driver.shortcutModifier ?? 'Ctrl';
  const none = { changes: [], openedWindows: [], closedWindows: [], warnings: [] };
  let acted: Acted = { ...none, effect: 'confirmed', element, app: element.app, method: 'already_set' };
  try {
    for (const [at, row] of rows.entries()) {
      const now: Found = await locate(desktop, targetOf(row, target.timeoutMs), {}, progress);
      const replaces = at === 0 && state && !options.add;
      const others = selectedAround(now).filter((node) => !isSameRow(node, now.node));
      if (now.node.selected === state && !(replaces && others.length > 0)) continue;
      const clicking = { ...options, modifiers: replaces ? [] : [modifier], restoreCursor: true };
      const expect = selection(state, state && !replaces ? others : []);
      const clicked = await click(desktop, targetOf(now, target.timeoutMs), clicking, progress, expect);
      acted = { ...clicked, element, after: undefined, changes: [...acted.changes, ...clicked.changes] };
    }
  } catch (error) {
    if (acted.method === 'already_set') throw error;
    throw afterEarlierInput(error);
  }
  return { ...acted, rows: matches.map(({ node }) => node.name) };
}

/** The matches among the rows that were read would pass for all. */
function requireWholeList({ node, app }: Element): void {
  const list = app.ancestorsOf(node).find((above) => above.partial || isPartlyListed(above));
  if (!list) return;
  throw new AutomationError(
    'UnsupportedOperation',
    `${label(list)} is too long for every match to be found`,
    {
      hint: 'Nothing was selected. Find the rows with read_table, and select each with add_to_selection.',
    },
  );
}

/** A selector may find the label inside a row. */
function rowOf({ node, app }: Element): Element {
  const row = [node, ...app.ancestorsOf(node)].find(({ selected }) => selected !== undefined);
  if (row) return app.element(row);
  throw new AutomationError('UnsupportedOperation', `${label(node)} is no row that can be selected`, {
    hint: 'Use click_element with modifiers.',
  });
}

function isSameRow(one: UiNode, other: UiNode): boolean {
  if (one.cell && one.cell.row === other.cell?.row) return true;
  return flatten(one).includes(other) || flatten(other).includes(one);
}

function selectedAround({ node, app }: Element): UiNode[] {
  const list = app.ancestorsOf(node).find(({ role }) => ['List', 'Table', 'Tree', 'DataGrid'].includes(role));
  return flatten(list ?? app.ancestorsOf(node)[0] ?? node).filter(({ selected }) => selected);
}

function selection(state: boolean, kept: readonly UiNode[]): Expectation {
  return {
    unmet({ node, app }) {
      if (node.selected !== state) return `is still ${state ? 'not ' : ''}selected`;
      const lost = kept.find(({ ref }) => app.byRef(ref)?.selected === false);
      return lost && `was selected in place of ${label(lost)}: its list may allow only one`;
    },
  };
}
