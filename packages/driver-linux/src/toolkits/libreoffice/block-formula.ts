import type { CellPosition, UiNode } from '@terminator-kit/accessibility';
import type { Caller } from '../../atspi/application.ts';
import { findCommand } from './menus.ts';
import { partsOf } from './sheet-parts.ts';

/** Runs of plain characters, well short of the longest literal that Calc takes, and control characters one by one. */
const PIECES = /\P{Cc}{1,250}|\p{Cc}/gu;

const commands = new WeakMap<UiNode, Promise<string | undefined>>();

/** Commands have no ids, so this one is found only in English. */
export function formulaToValue(caller: Caller, sheet: UiNode): Promise<string | undefined> {
  const window = partsOf(sheet)?.window;
  const command =
    commands.get(sheet) ?? Promise.resolve(window && findCommand(caller, window, 'Formula to Value'));
  commands.set(sheet, command);
  return command;
}

/** An edit costs Calc about 100 ms, whether it fills one cell or hundreds. Nothing here depends on the locale. */
export async function blockFormula(
  caller: Caller,
  sheet: UiNode,
  first: CellPosition,
  rows: readonly (readonly (string | number)[])[],
): Promise<string | undefined> {
  if (!partsOf(sheet)?.nameBox || !(await formulaToValue(caller, sheet))) return undefined;
  const choose = (index: string, choices: string[]): string => `CHOOSE(${index};${choices.join(';')})`;
  const lines = rows.map((row) => choose(`COLUMN()-${first.column}`, row.map(literal)));
  return `=${choose(`ROW()-${first.row}`, lines)}`;
}

function literal(value: string | number): string {
  if (typeof value === 'number') {
    const [, whole = '', fraction = '', exponent] = /^(-?\d)\.?(\d*)e(.+)$/.exec(value.toExponential()) ?? [];
    return `${whole}${fraction}E${Number(exponent) - fraction.length}`;
  }
  const quote = (piece: string): string =>
    /^\p{Cc}/u.test(piece) ? `UNICHAR(${piece.charCodeAt(0)})` : `"${piece.replaceAll('"', '""')}"`;
  return (value.match(PIECES) ?? ['']).map(quote).join('&');
}
