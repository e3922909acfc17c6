import type { Liquid, Template } from 'liquidjs';
import { evaluateToText, type Scope } from '../expressions/evaluate.ts';
import { splitTemplate } from '../expressions/parse.ts';
import { liquidjs } from '../on-demand.cjs';

/** What the launch asked for. */
export interface Selection {
  runner?: string;
  command?: string;
  choice?: string;
}

const EXPANDED = '__expanded';

let engine: Liquid | undefined;

function liquid(): Liquid {
  if (engine) return engine;
  // An empty `templates` keeps {% include %} away from the disk.
  engine = new (liquidjs().Liquid)({
    strictFilters: true,
    templates: {},
    renderLimit: 5000,
    memoryLimit: 1e8,
  });
  engine.registerFilter('shell', (value: unknown) =>
    singleQuoted(Array.isArray(value) ? value.join(',') : String(value ?? '')),
  );
  return engine;
}

function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Each `${{ }}` becomes a Liquid variable, so that its value is never read as Liquid. */
function parseCommand(run: string): { template: Template[]; expressions: string[] } {
  const { literals, expressions } = splitTemplate(run);
  const source = literals.map(
    (literal, index) => (index > 0 ? `{{ ${EXPANDED}[${index - 1}] }}` : '') + literal,
  );
  return { template: liquid().parse(source.join('')), expressions };
}

/** The variables that a command's template reads. Throws if it is broken. */
export function commandReads(run: string): string[] {
  return liquid()
    .globalVariablesSync(parseCommand(run).template)
    .filter((name) => name !== EXPANDED);
}

export function renderCommand(run: string, variables: Record<string, unknown>, scope: Scope): string {
  const { template, expressions } = parseCommand(run);
  const expanded = expressions.map((source) => evaluateToText(source, scope));
  return liquid().renderSync(template, { ...variables, [EXPANDED]: expanded }) as string;
}
