import {
  AutomationError,
  messageOf,
  parseYaml,
  replaceFile,
  type ToolRegistry,
  unlessMissing,
} from '@terminator-kit/core';
import { type Action, toSequence, Variables, type WrittenSequence } from '@terminator-kit/recording';
import { accessSync, constants, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { variableName } from './labels.ts';
import { FARTHEST_CORRECTION } from './machine/script.ts';
import type { Step } from './steps.ts';

const SETTING_TOOLS = ['type_into_element', 'select_option', 'set_selected', 'set_value'];

/** A recording's file. It is kept up to date as steps come, so that the recorder can be ended in any way. */
export class Journal {
  readonly path: string;
  readonly #name: string | undefined;
  readonly #registry: ToolRegistry;
  /** What the file held before, and holds again if no step remains. */
  readonly #original: Buffer | undefined;
  #written: string | undefined;

  /** Fails now, and not when the person has done the work, if the file cannot be had. */
  constructor(
    path: string,
    { name, overwrite, registry }: { name?: string; overwrite?: boolean; registry: ToolRegistry },
  ) {
    [this.path, this.#name, this.#registry] = [path, name, registry];
    let nearest = path;
    while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
    const isFile = statSync(nearest).isFile();
    if (isFile && nearest === path && !overwrite)
      throw new AutomationError('Conflict', `${path} exists`, {
        hint: 'Choose another path, or set overwrite.',
      });
    try {
      if (nearest === path ? !isFile : isFile)
        throw new Error(`${nearest} is not a ${isFile ? 'folder' : 'file'}`);
      accessSync(nearest, constants.W_OK);
    } catch (cause) {
      throw new AutomationError('InvalidFile', `Cannot write ${path}: ${messageOf(cause)}`, { cause });
    }
    this.#original = unlessMissing(() => readFileSync(path));
  }

  render(steps: readonly Step[]): WrittenSequence & { secrets: string[] } {
    const variables = new Variables({}, new Map());
    const written = toSequence(withInputs(steps), { name: this.#name, variables, registry: this.#registry });
    return {
      ...written,
      secrets: written.variables.filter((name) => 'secret' in (variables.declarations[name] ?? {})),
    };
  }

  /** Terminator's recordings were JSON, and its callers still ask for that. */
  #textOf(steps: readonly Step[]): string {
    const { yaml, textFor } = this.render(steps);
    return /\.json$/i.test(this.path)
      ? `${JSON.stringify(parseYaml(yaml, this.path).value, null, 2)}\n`
      : textFor(this.path);
  }

  save(steps: readonly Step[]): void {
    const text = steps.length > 0 ? this.#textOf(steps) : undefined;
    if (text === this.#written) return;
    const content = text ?? this.#original;
    if (content === undefined) rmSync(this.path, { force: true });
    else replaceFile(this.path, content);
    this.#written = text;
  }
}

/** Gives each entered value a variable of its own, named from its label. */
function withInputs(steps: readonly Step[]): Action[] {
  const taken = new Set<string>();
  const counts = new Map<string, number>();
  const names = new Map<Step, string>();
  return steps.map((step, at) => {
    const final = lastFilling(steps, at) ?? step;
    const { input } = final;
    const action = input
      ? { ...step.action, args: { ...step.action.args, [input.argument]: final.action.args[input.argument] } }
      : step.action;
    if (!input || (!input.secret && action.args[input.argument] === '')) return action;
    const wanted = variableName(input.label);
    let name = names.get(final) ?? wanted;
    while (!names.has(final) && taken.has(name))
      name = `${wanted}_${counts.set(wanted, (counts.get(wanted) ?? 1) + 1).get(wanted)}`;
    taken.add(name);
    names.set(final, name);
    return input.secret
      ? { ...action, args: { ...action.args, [input.argument]: `<secret ${name}>` } }
      : { ...action, inputs: { [input.argument]: name } };
  });
}

/** A field that is corrected before anything has used it has one value, or an input for the first would be typed over. */
function lastFilling(steps: readonly Step[], at: number): Step | undefined {
  const sets = ({ action }: Step): boolean =>
    SETTING_TOOLS.includes(action.tool) &&
    !action.keysAfterInput &&
    action.args.clear_before_typing !== false;
  const first = steps[at];
  if (!first?.field || !sets(first)) return undefined;
  const rest = steps.slice(at + 1, at + FARTHEST_CORRECTION);
  const end = rest.findIndex((step) => !sets(step));
  return rest.slice(0, end < 0 ? undefined : end).findLast(({ field }) => field === first.field);
}
