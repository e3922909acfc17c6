import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runBin, succeeded } from '../../support/index.ts';
import { quietHome } from './applications.ts';

export const CALCULATORS = ['galculator', 'gnome-calculator', 'kcalc'];

export type Way = 'click_element' | 'invoke_element' | 'type_into_element';

/** The calls that enter `keys` on a calculator. */
export function entering(app: string, keys: string, way: Way) {
  const calls =
    way === 'type_into_element'
      ? [{ process: app, text_to_type: keys }]
      : [...keys].map((key) => ({ selector: `process:${app} >> role:Button && name:${key}` }));
  return calls.map((args) => ({ tool_name: way, arguments: args }));
}

/** Every number that a compact tree shows outside its buttons. kcalc groups digits. */
export function numbersShown(tree: string): string[] {
  const shown = tree.matchAll(/(?:\[Text\] |value: )(\d[\d,]*\d|\d)(?=$|\)| \()/gm);
  return [...shown].map(([, digits]) => digits.replaceAll(',', ''));
}

/** Starts a calculator, and a display unless `env` names one, works out a sum from a file with no delay in it, and gives the last tree. */
export async function coldSum(
  app: string,
  [first, second]: number[],
  ways: Way[],
  env = quietHome().env,
): Promise<string> {
  const path = env.HOME;
  const steps = [
    { tool_name: 'open_application', arguments: { app_name: app } },
    ...entering(app, String(first), ways[0]),
    ...entering(app, '+', 'click_element'),
    ...entering(app, String(second), ways[1]),
    ...entering(app, '=', 'click_element'),
    { tool_name: 'get_window_tree', arguments: { process: app, tree_output_format: 'compact_yaml' } },
  ];
  const output_parser = { javascript_code: 'return { data: tree };' };
  writeFileSync(join(path, 'sum.json'), JSON.stringify({ steps, output_parser }));
  const result = await succeeded(runBin('terminator', ['mcp', 'run', 'sum.json', '--json'], { env }));
  return JSON.parse(result).parsed_output.data;
}
