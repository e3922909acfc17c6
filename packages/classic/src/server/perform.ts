import { AutomationError, type ErrorCode, isRecord } from '@terminator-kit/core';
import { isDeepStrictEqual } from 'node:util';
import type { Desktop } from '../api.ts';
import type { Filled } from '../fill.ts';
import type { Served } from './context.ts';

const LIKE_A_PLACEHOLDER = /\{\{[^{}]*\}\}/;

interface OneStepRecord {
  failure?: { error: string; error_type?: ErrorCode };
  env: Record<string, unknown>;
  results: { result?: { content: Record<string, unknown>[] } }[];
}

/** The call runs as a sequence of one step, so that it is filled in, checked and judged as a step is. */
export const performMethods: Pick<Served<Desktop>, 'perform'> = {
  async perform(context, tool, args = {}, { expectEffect, env: given } = {}) {
    context.refuseInSandbox('perform');
    const inputs: Record<string, unknown> = { ...given };
    const step = {
      name: tool,
      tool_name: tool,
      arguments: withPlaceholders(args, inputs),
      expect_effect: expectEffect,
    };
    const { failure, results, env } = await context.quietly<OneStepRecord>('execute_sequence', {
      steps: [step],
      inputs,
      check_names: false,
    });
    if (failure) throw new AutomationError(failure.error_type ?? 'ScriptFailed', failure.error);
    const reply = results[0]?.result?.content[0] ?? {};
    if (!given) return reply;
    const added = Object.entries(env).filter(
      ([name, value]) => name !== 'inputs' && !isDeepStrictEqual(value, inputs[name]),
    );
    return { ...reply, env: Object.fromEntries(added) };
  },
};

/** Moves each value of a `fill` to `inputs`, and any text that a sequence would take for a placeholder. */
function withPlaceholders(args: unknown, inputs: Record<string, unknown>): unknown {
  const place = (value: unknown): string => {
    const name = `perform_value_${Object.keys(inputs).length + 1}`;
    const isRaw = isRecord(value) && '$raw' in value;
    inputs[name] = isRaw ? value.$raw : value;
    return isRaw ? `\${{ raw(${name}) }}` : `\${{ ${name} }}`;
  };
  const written = (text: string): string => (LIKE_A_PLACEHOLDER.test(text) ? place({ $raw: text }) : text);
  const convert = (value: unknown): unknown => {
    if (typeof value === 'string') return written(value);
    if (Array.isArray(value)) return value.map(convert);
    if (!isRecord(value)) return value;
    if (!('$text' in value))
      return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, convert(field)]));
    const { $text, $values } = value as unknown as Filled;
    return $text.map((text, at) => (at > 0 ? place($values[at - 1]) : '') + written(text)).join('');
  };
  return convert(args);
}
