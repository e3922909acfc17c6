import type { DataSpan } from '@terminator-kit/core';
import { type Expression, parseCondition } from './condition-parser.ts';
import { holds } from './condition.ts';
import { asText, type Context, lookUp, mapLeaves, PATH_PATTERN } from './values.ts';

const PLACEHOLDER = /\$?\{\{([^{}]*)\}\}/g;
const WHOLE_PLACEHOLDER = /^\$?\{\{([^{}]*)\}\}$/;
const PATH = new RegExp(`^${PATH_PATTERN}$`, 'u');
const RAW = /^raw\((.*)\)$/s;

/** Told of each placeholder that stays as written. */
export type OnUnresolved = (placeholder: string) => void;

/** Text whose placeholders have been replaced, and the stretches of it that are data. */
export interface Filled {
  text: string;
  data: DataSpan[];
}

/** Whether a placeholder stands for syntax, given its content and the template on either side of it. */
type IsSyntax = (content: string, before: string, after: string) => boolean;

/** Replaces the placeholders in every string. What they yield is never searched for further ones. */
export function render(value: unknown, context: Context, onUnresolved?: OnUnresolved): unknown {
  return renderLeaves(value, context, false, onUnresolved);
}

/** The same where text is wanted, so that a number keeps its spelling even when it stands alone. */
export function renderText(value: unknown, context: Context, onUnresolved?: OnUnresolved): unknown {
  return renderLeaves(value, context, true, onUnresolved);
}

export function isOnePlaceholder(template: string): boolean {
  return WHOLE_PLACEHOLDER.test(template);
}

export function fill(
  template: string,
  context: Context,
  onUnresolved?: OnUnresolved,
  isSyntax?: IsSyntax,
): Filled {
  const data: DataSpan[] = [];
  let shift = 0;
  const text = template.replace(PLACEHOLDER, (placeholder, content: string, at: number) => {
    const found = resolve(placeholder, context, onUnresolved);
    if (!found) return placeholder;
    const piece = asText(found.spelling ?? found.value);
    const after = at + placeholder.length;
    if (!found.raw && !isSyntax?.(content.trim(), template.slice(0, at), template.slice(after)))
      data.push([at + shift, at + shift + piece.length, found.value]);
    shift += piece.length - placeholder.length;
    return piece;
  });
  return { text, data };
}

/** For a command, a script or keys. A placeholder that is the whole of one can only be meant as syntax. */
export function fillCode(template: string, context: Context, onUnresolved?: OnUnresolved): Filled {
  const isWhole = isOnePlaceholder(template.trim());
  return fill(template, context, onUnresolved, () => isWhole);
}

export function placeholdersIn(value: unknown): string[] {
  const found: string[] = [];
  mapLeaves(value, (leaf) => {
    if (typeof leaf === 'string')
      for (const [placeholder] of leaf.matchAll(PLACEHOLDER)) found.push(placeholder);
  });
  return found;
}

/** The condition that a placeholder holds, if it holds one. */
export function conditionIn(placeholder: string): Expression | undefined {
  const { content } = contentOf(placeholder);
  try {
    return /\w\(|[=!]=/.test(content) ? parseCondition(content) : undefined;
  } catch {
    return undefined;
  }
}

function renderLeaves(
  value: unknown,
  context: Context,
  spelt: boolean,
  onUnresolved?: OnUnresolved,
): unknown {
  return mapLeaves(value, (leaf) => {
    if (typeof leaf !== 'string') return leaf;
    if (!isOnePlaceholder(leaf)) return fill(leaf, context, onUnresolved).text;
    const found = resolve(leaf, context, onUnresolved);
    return found ? ((spelt ? found.spelling : undefined) ?? found.value) : leaf;
  });
}

function contentOf(placeholder: string): { content: string; raw: boolean } {
  const written = placeholder.slice(placeholder.indexOf('{') + 2, -2).trim();
  const inner = RAW.exec(written)?.[1]?.trim();
  return { content: inner ?? written, raw: inner !== undefined };
}

function resolve(
  placeholder: string,
  context: Context,
  onUnresolved?: OnUnresolved,
): { value: unknown; spelling?: string; raw: boolean } | undefined {
  const { content, raw } = contentOf(placeholder);
  const isPath = PATH.test(content);
  const condition = isPath ? undefined : conditionIn(placeholder);
  const value = isPath ? lookUp(context, content) : condition && holds(condition, context);
  if (value === undefined) {
    // Braces around other things, as in the key "{{}" or in a script, were never meant for us.
    if (placeholder.startsWith('$') || isPath) onUnresolved?.(placeholder);
    return undefined;
  }
  const typed = typeof value === 'number' && context.typed && lookUp(context.typed, content);
  return { value, raw, spelling: typeof typed === 'string' && Number(typed) === value ? typed : undefined };
}
