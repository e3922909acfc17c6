import { isRecord } from '@terminator-kit/core';
import type { Liquid, Template } from 'liquidjs';
import { evaluateToText, type Scope } from '../expressions/evaluate.ts';
import { splitTemplate } from '../expressions/parse.ts';
import { own, type RunConfig, type Step, type WorkflowFile } from '../model/workflow.ts';
import { liquidjs } from '../on-demand.cjs';

/** What the launch asked for. */
export interface Selection {
  runner?: string;
  command?: string;
  choice?: string;
}

const EXPANDED = '__expanded';
const SUBAGENT_KEYS = ['subagentModel', 'subagentThinking'];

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

/** The command that a step with a command list runs. */
export function selectCommand(step: Step, { command, runner }: Selection): string | undefined {
  if (!Array.isArray(step.interactiveRun)) return undefined;
  const listed = step.interactiveRun.map((entry) => entry.command);
  return listed.find((name) => name === (command ?? runner)) ?? listed[0];
}

export function selectChoice(file: WorkflowFile, step: Step, selection: Selection): string | undefined {
  return step.choice ?? selection.choice ?? (own(file.choices, 'default') && 'default');
}

/** Rising: the file's defaults, the choice, its override for the command, the step's own. */
export function runConfigOf(
  file: WorkflowFile,
  step: Step,
  selection: Selection,
  custom: boolean,
): RunConfig {
  if (step.interactiveRun === undefined && step.customRun === undefined) return step.runConfig ?? {};
  const choice = own(file.choices, selectChoice(file, step, selection) ?? '') ?? {};
  const override = custom ? undefined : own(choice, selectCommand(step, selection) ?? '');
  const chosen = Object.entries(choice).filter(
    ([key, value]) => !isRecord(value) && (!custom || SUBAGENT_KEYS.includes(key)),
  );
  return {
    ...file.runConfig,
    ...(Object.fromEntries(chosen) as RunConfig),
    ...(isRecord(override) && override),
    ...step.runConfig,
  };
}
