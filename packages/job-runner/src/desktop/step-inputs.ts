import { didYouMean, isRecord, parseJson } from '@terminator-kit/core';
import type { Variables } from '@terminator-kit/job-model';

/** What is wrong with a desktop step's `with`. `own` has its inputs besides the two that all take, and their choices. */
export function faultIn(
  action: string,
  settings: Partial<Variables>,
  own: Record<string, string[] | undefined>,
): string | undefined {
  const names = ['sequence', 'inputs', ...Object.keys(own)];
  const unknown = Object.keys(settings).find((name) => !names.includes(name));
  if (unknown) return `${action} has no input "${unknown}".${didYouMean(unknown, names)}`;
  if (!settings.sequence) return `${action} needs "with.sequence", the file to run`;
  for (const [name, choices] of Object.entries(own)) {
    const given = settings[name];
    if (given && choices && !choices.includes(given.toLowerCase()))
      return `"with.${name}" must be ${choices.join(' or ')}, but is "${given}"`;
  }
  if (settings.inputs && !parseObject(settings.inputs))
    return '"with.inputs" must be a JSON object. Put each value in with toJSON().';
  return undefined;
}

export function parseObject(text: string): object | undefined {
  const value = parseJson(text);
  return isRecord(value) ? value : undefined;
}
