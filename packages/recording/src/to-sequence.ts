import { type ToolArguments, type ToolRegistry, toYaml } from '@terminator-kit/core';
import { type Action, type Check, unusedName } from './recording.ts';
import { toTypeScript } from './to-typescript.ts';
import type { Variables } from './variables.ts';

/** A replay has none of the pauses in which the caller was thinking. */
const CHECK_TIMEOUT_MS = 10_000;
const LONGEST_SUBJECT = 30;
const SYMBOL_NAMES: Record<string, string> = {
  '+': 'plus',
  '-': 'minus',
  '*': 'times',
  '/': 'slash',
  '=': 'equals',
  '.': 'dot',
};
const UNCHECKED =
  'Nothing was seen to change, so the step has no check. Give it verify_element_exists, or wait for its result before saving.';
const FIRST_ARGUMENTS = ['process', 'window_selector', 'selector', 'fallback_selectors'];

export interface WrittenSequence {
  yaml: string;
  /** What a file of that name gets: TypeScript if it ends in `.ts`, and otherwise the YAML. */
  textFor(path: string): string;
  /** One for each action. */
  stepIds: string[];
  variables: string[];
  warnings: string[];
}

export function toSequence(
  actions: Action[],
  { name, variables, registry }: { name?: string; variables: Variables; registry: ToolRegistry },
): WrittenSequence {
  const ids = new Set<string>();
  const warnings: string[] = [];
  const steps = actions.map((action) => {
    const { input, recording } = registry.get(action.tool);
    const { properties } = input;
    const args = variables.liftAction(action, properties);
    // A fallback would find the element that was recorded, whichever the input names.
    if (args.selector !== action.args.selector) delete args.fallback_selectors;
    if (args.to_selector !== action.args.to_selector) delete args.to_fallback_selectors;
    if (typeof args.window_selector === 'string' && args.window_selector === action.args.window_selector)
      args.window_selector = variables.liftShown(args.window_selector);
    const id = unusedName(
      idOf(action.tool, variables.holdsPassword(action.subject) ? '' : action.subject, args),
      ids,
    );
    ids.add(id);
    const warn = (message: string): void => void warnings.push(`${id}: ${message}`);
    action.warnings.forEach(warn);
    const verifies = 'verify_element_exists' in properties;
    const checks = verifies ? checksOf(action, variables, warn) : [];
    const checking = checks.length > 0 && {
      ...Object.fromEntries(checks.map(({ argument, selector }) => [argument, selector])),
      verify_timeout_ms: Math.max(CHECK_TIMEOUT_MS, ...checks.map(({ timeoutMs }) => timeoutMs || 0)),
      ...(mayBeInOtherWords(action, args, checks) && { verify_unless_fallback: true }),
    };
    const dialogs = action.dialogs?.map((selector) => variables.liftShown(selector));
    if (verifies && !checking && !action.confirmed && !recording?.dependsOnSize) warn(UNCHECKED);
    return {
      id,
      description: action.warnings.join(' ') || undefined,
      tool_name: action.tool,
      arguments: { ...inReadingOrder(args), ...checking, ...(dialogs && { expected_dialogs: dialogs }) },
      ...(action.confirmed && !checking && { expect_effect: true }),
    };
  });
  variables.requireAllUsed();
  const names = Object.keys(variables.declarations);
  const sequence = { name, variables: names.length > 0 ? variables.declarations : undefined, steps };
  const yaml = format(sequence);
  const textFor = (path: string): string => (/\.[cm]?ts$/i.test(path) ? toTypeScript(sequence) : yaml);
  return { yaml, textFor, stepIds: [...ids], variables: names, warnings };
}

/** The step can find its element in another language, where the words that it saw come will not. */
function mayBeInOtherWords({ askedChecks }: Action, args: ToolArguments, checks: Check[]): boolean {
  return (
    askedChecks.length === 0 &&
    String(args.fallback_selectors).includes('nativeid:') &&
    checks.some(
      ({ argument, selector }) => argument === 'verify_element_exists' && !selector.includes('nativeid:'),
    )
  );
}

function checksOf(
  { askedChecks, seenChecks }: Action,
  variables: Variables,
  warn: (message: string) => void,
): Check[] {
  const lift = (checks: Check[], trusted: boolean): Check[] =>
    checks.flatMap(({ argument, selector: recorded, timeoutMs }) => {
      const selector = variables.liftCheck(recorded, trusted);
      if (trusted && !selector)
        warn(
          `The check ${variables.holdsPassword(recorded) ? 'with a password in it' : recorded} is left out, since it may not hold for other inputs.`,
        );
      return selector ? { argument, selector, timeoutMs } : [];
    });
  const asked = lift(askedChecks, true);
  return asked.length > 0 ? asked : lift(seenChecks, false).slice(0, 1);
}

/** Such as `click_save`. What a step was given names it better than an element with no name does. */
function idOf(tool: string, subject: string, args: ToolArguments): string {
  const variableIn = (value: unknown): string | undefined => /\$\{\{ (\S+)/.exec(String(value))?.[1];
  const named =
    variableIn(args.selector) ??
    (subject ||
      variableIn(Object.values(args)) ||
      args.key ||
      String(args.menu_path ?? '')
        .split('>')
        .at(-1)
        ?.trim());
  const text = String(named ?? '').slice(0, LONGEST_SUBJECT);
  const words = (SYMBOL_NAMES[text] ?? text).toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return [tool.replace(/(?:_into|_key)?_(?:element|application|global)$|_key$/, ''), ...words].join('_');
}

function inReadingOrder(args: ToolArguments): ToolArguments {
  return { ...Object.fromEntries(FIRST_ARGUMENTS.map((name) => [name, undefined])), ...args };
}

function format(sequence: object): string {
  // A blank line before each section and between the steps.
  return toYaml(sequence).replace(/\n(?=(?:variables|steps):\n)|(?<!^steps:)\n(?= {2}- id: )/gm, '\n\n');
}
