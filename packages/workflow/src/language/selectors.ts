import { parseJson } from '@terminator-kit/core';
import { fillSelector } from '@terminator-kit/selector';
import { fill, isOnePlaceholder, type OnUnresolved, renderText } from './template.ts';
import { type Context, mapLeaves } from './values.ts';

/** Data stays one literal value. A named selector, and a placeholder that is a whole link, are syntax. */
export function renderSelectors(value: unknown, context: Context, onUnresolved?: OnUnresolved): unknown {
  return mapLeaves(value, (leaf) => renderOne(leaf, '>>', context, onUnresolved));
}

/** The same for an argument that lists selectors, which one string may do with commas or as JSON. */
export function renderSelectorList(value: unknown, context: Context, onUnresolved?: OnUnresolved): unknown {
  const list = (typeof value === 'string' && /^\s*[[{]/.test(value) && parseJson(value)) || value;
  if (typeof list !== 'string') return renderSelectors(list, context, onUnresolved);
  // In "name:{{ last }}, {{ first }}" the comma may well be part of a name.
  const allWhole = list.split(',').every((part) => /^\s*(?:\$?\{\{[^{}]*\}\}\s*$|[^{}]*$)/.test(part));
  return renderOne(list, allWhole ? '>>|,' : '>>', context, onUnresolved);
}

function renderOne(leaf: unknown, separator: string, context: Context, onUnresolved?: OnUnresolved): unknown {
  if (typeof leaf !== 'string' || isOnePlaceholder(leaf)) return renderText(leaf, context, onUnresolved);
  const { text, data } = fill(leaf, context, onUnresolved, (content, before, after) => {
    const isQuoted = /[:=|#]\s*"(?:[^"\\]|\\[^])*$/.test(before) && after.includes('"');
    const isLink =
      new RegExp(String.raw`(?:^|${separator})\s*$`).test(before) &&
      new RegExp(String.raw`^\s*(?:$|${separator})`).test(after);
    return !isQuoted && (isLink || content.startsWith('selectors.'));
  });
  return fillSelector(text, data);
}
