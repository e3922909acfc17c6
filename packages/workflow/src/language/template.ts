import { parseCondition } from './condition-parser.ts';
import { holds } from './condition.ts';
import { asText, type Context, lookUp, mapLeaves, PATH_PATTERN } from './values.ts';

const PLACEHOLDER = /\$?\{\{([^{}]*)\}\}/g;
const WHOLE_PLACEHOLDER = /^\$?\{\{([^{}]*)\}\}$/;
const PATH = new RegExp(`^${PATH_PATTERN}$`, 'u');

/** Told of each placeholder that stays as written. */
export type OnUnresolved = (placeholder: string) => void;

/** Replaces the placeholders in every string. What they yield is never searched for further ones. */
export function render(value: unknown, context: Context, onUnresolved?: OnUnresolved): unknown {
  return fill(value, context, undefined, onUnresolved);
}

/** The same where text is wanted, so that a number keeps its spelling even when it stands alone. */
export function renderText(value: unknown, context: Context, onUnresolved?: OnUnresolved): unknown {
  return fill(value, context, (text) => text, onUnresolved);
}

/** The same for selectors, where a value between quotes must not be able to end them. */
export function renderSelectors(value: unknown, context: Context, onUnresolved?: OnUnresolved): unknown {
  const escape = (text: string, before: string): string =>
    before.replace(/\\.|[^"]/gs, '').length % 2 === 1 ? text.replace(/["\\]/g, '\\$&') : text;
  return fill(value, context, escape, onUnresolved);
}

function fill(
  value: unknown,
  context: Context,
  escape: ((text: string, before: string) => string) | undefined,
  onUnresolved?: OnUnresolved,
): unknown {
  const substitute = (placeholder: string, content: string, inText: boolean): unknown => {
    const found = resolve(content.trim(), context);
    const typed =
      inText && typeof found === 'number' && context.typed && lookUp(context.typed, content.trim());
    if (typeof typed === 'string' && Number(typed) === found) return typed;
    // Braces around other things, as in the key "{{}" or in a script, were never meant for us.
    if (found === undefined && (placeholder.startsWith('$') || PATH.test(content.trim())))
      onUnresolved?.(placeholder);
    return found === undefined ? placeholder : found;
  };
  return mapLeaves(value, (leaf) => {
    if (typeof leaf !== 'string') return leaf;
    const content = WHOLE_PLACEHOLDER.exec(leaf)?.[1];
    if (content !== undefined) return substitute(leaf, content, escape !== undefined);
    return leaf.replace(PLACEHOLDER, (placeholder, inner: string, at: number) => {
      const text = asText(substitute(placeholder, inner, true));
      return escape ? escape(text, leaf.slice(0, at)) : text;
    });
  });
}

export function placeholdersIn(value: unknown): string[] {
  const found: string[] = [];
  mapLeaves(value, (leaf) => {
    if (typeof leaf === 'string')
      for (const [placeholder] of leaf.matchAll(PLACEHOLDER)) found.push(placeholder);
  });
  return found;
}

function resolve(content: string, context: Context): unknown {
  if (PATH.test(content)) return lookUp(context, content);
  if (!/\w\(|[=!]=/.test(content)) return undefined;
  try {
    return holds(parseCondition(content), context);
  } catch {
    return undefined;
  }
}
