import { AutomationError, didYouMean } from '@terminator-kit/core';
import { toText } from '../expressions/evaluate.ts';
import type { InputDefinition, Trigger } from '../model/file.ts';

export type Inputs = Record<string, string | number | boolean>;

export interface ResolvedInputs {
  values: Inputs;
  /** A sentence for each given input that the trigger does not declare. */
  undeclared: string[];
}

/** Applies defaults and checks types. Names match in any letter case, as on GitHub. */
export function resolveInputs(declared: Trigger['inputs'], given: Record<string, unknown>): ResolvedInputs {
  const remaining = new Map(Object.entries(given).map((entry) => [entry[0].toLowerCase(), entry]));
  const faults: string[] = [];
  const values: Inputs = {};
  for (const [name, definition] of Object.entries(declared ?? {})) {
    const value = remaining.get(name.toLowerCase())?.[1] ?? definition?.default;
    remaining.delete(name.toLowerCase());
    if (value == null && definition?.required) {
      faults.push(`The input "${name}" is required.`);
      continue;
    }
    const converted = convert(toText(value), definition ?? {});
    if (typeof converted === 'object') {
      faults.push(`The input "${name}" must be ${converted.expected}, but is "${toText(value)}".`);
    } else values[name] = converted;
  }
  if (faults.length > 0) throw new AutomationError('InvalidArgument', faults.join('\n'));
  const undeclared = [...remaining.values()].map(([name, value]) => {
    values[name] = toText(value);
    return `The input "${name}" is not declared.${didYouMean(name, Object.keys(declared ?? {}))}`;
  });
  return { values, undeclared };
}

function convert(text: string, { type, options }: InputDefinition): Inputs[string] | { expected: string } {
  if (type === 'boolean') {
    const word = text.trim().toLowerCase();
    return ['true', 'false', ''].includes(word) ? word === 'true' : { expected: 'true or false' };
  }
  if (type === 'number') return Number.isFinite(Number(text)) ? Number(text) : { expected: 'a number' };
  const allowed = options?.map(toText);
  if (text === '' || !allowed || allowed.includes(text)) return text;
  return { expected: `one of ${allowed.join(', ')}` };
}

export function numbersAsText(inputs: Inputs): Inputs {
  const entries = Object.entries(inputs);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'number' ? toText(value) : value]),
  );
}

export function inputsAsText(inputs: Inputs): Record<string, string> {
  return Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, toText(value)]));
}
