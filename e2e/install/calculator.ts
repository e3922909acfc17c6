import { join } from 'node:path';
import { type NODES, pathWithNode, run, succeeded, temporaryHome } from '../support/index.ts';

export const envOn = (node: keyof typeof NODES) => temporaryHome({ PATH: pathWithNode(node) }).env;

/** Runs the example that the installed package ships, through its own bin, and gives what the parser found. */
export async function runCalculator(bin: string, packageFolder: string, node: keyof typeof NODES) {
  const example = join(packageFolder, 'examples', 'calculator.yml');
  const printed = await succeeded(run(bin, ['mcp', 'run', example, '--json'], { env: envOn(node) }));
  return JSON.parse(printed).parsed_output.data.texts;
}
