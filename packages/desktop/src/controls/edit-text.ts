import { AutomationError, headOf, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import {
  findPassages,
  inContext,
  type Paragraph,
  type Passage,
  readParagraphs,
  textHolderOf,
} from '../find/passages.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { type Element, label } from '../find/views.ts';
import type { Acted, ActionOptions } from '../input/action.ts';
import { locateForKeys } from '../input/focus.ts';
import { replaceSpans, selectSpan } from '../input/spans.ts';

const LISTED_MATCHES = 10;
const SHOWN_CHARS = 200;

interface TextEdit {
  /** Without it, the whole text is meant, which only `caret` can use. */
  text?: string;
  /** From 1. */
  occurrence?: number;
  caret?: 'start' | 'end';
  replaceWith?: string;
  all?: boolean;
}

/** Finds a passage in a field or a document, and selects it, replaces it or puts the caret beside it. */
export async function editText(
  desktop: Desktop,
  target: Target,
  edit: TextEdit,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted & { passages: number; context: string }> {
  requireSense(edit);
  const found = await locate(desktop, target, { forInput: true, narrow: false }, progress);
  const again = targetOf({ ...found, node: textHolderOf(found) }, target.timeoutMs);
  const holder = {
    ...(await locateForKeys(desktop, again, options, progress)).element,
    selector: found.selector,
  };
  const paragraphs = await readParagraphs(desktop, holder.node, progress);
  const passages = choosePassages(holder, paragraphs, edit);
  const [passage] = passages;
  const at = edit.caret && passage.span[edit.caret];
  const span = at === undefined ? passage.span : { start: at, end: at };
  const acted =
    edit.replaceWith === undefined
      ? await selectSpan(desktop, holder, { ...passage, span }, options, progress)
      : await replace(desktop, holder, paragraphs, passages, edit.replaceWith, options, progress);
  // Scrolling would list every paragraph that came or went.
  const changes = [
    ...acted.changes.filter((line) => !/^. \[(Text|ScrollBar)\]/.test(line)),
    ...acted.changes
      .filter((line) => line.startsWith('+ [Text]') && edit.replaceWith && line.includes(edit.replaceWith))
      .slice(0, 1),
  ];
  const warnings = [
    ...acted.warnings,
    ...(edit.all ? brokenPassages(paragraphs, passages, edit.text ?? '') : []),
  ];
  return { ...acted, changes, warnings, passages: passages.length, context: inContext({ ...passage, span }) };
}

function brokenPassages(
  paragraphs: readonly Paragraph[],
  passages: readonly Passage[],
  text: string,
): string[] {
  const whole = paragraphs
    .slice(0, 1)
    .map((first) => ({ ...first, text: paragraphs.map((one) => one.text).join('') }));
  const left = findPassages(whole, text).length - passages.length;
  return left > 0 ? [`${left} more run over the end of a paragraph or a page, and were not replaced.`] : [];
}

function requireSense({ text, occurrence, caret, replaceWith, all }: TextEdit): void {
  const replaces = replaceWith !== undefined;
  const fault = [
    !text && !caret && 'Give the text to find, or a caret',
    caret && replaces && 'Give caret or replace_with, not both',
    all && (!replaces || occurrence !== undefined) && 'all needs replace_with, and takes no occurrence',
  ].find(Boolean);
  if (fault) throw new AutomationError('InvalidArgument', fault);
}

function choosePassages(
  { node }: Element,
  paragraphs: readonly Paragraph[],
  { text, occurrence, caret, all }: TextEdit,
): [Passage, ...Passage[]] {
  const edge = paragraphs.at(caret === 'end' ? -1 : 0);
  if (!text && edge) return [{ ...edge, span: { start: 0, end: edge.text.length } }];
  const matches = findPassages(paragraphs, text ?? '');
  const [first, ...others] = occurrence === undefined ? matches : matches.slice(occurrence - 1, occurrence);
  if (first && (all || others.length === 0)) return [first, ...others];
  const quoted = JSON.stringify(headOf(text ?? '', SHOWN_CHARS));
  if (matches.length === 0) {
    throw new AutomationError('ElementNotFound', `${label(node)} does not hold ${quoted}`, {
      hint: 'Case counts, and a passage must lie within one paragraph. read_text shows the text.',
    });
  }
  throw new AutomationError(
    'InvalidArgument',
    `${label(node)} holds ${quoted} ${matches.length} time${matches.length > 1 ? 's' : ''}`,
    {
      hint: 'Give an occurrence, counting from 1, or a longer text. all replaces every one.',
      data: { matches: matches.slice(0, LISTED_MATCHES).map(inContext) },
    },
  );
}

async function replace(
  desktop: Desktop,
  holder: Found,
  paragraphs: readonly Paragraph[],
  passages: readonly Passage[],
  text: string,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const fixed = passages.find(({ node }) => !node.editable);
  if (fixed) throw new AutomationError('ElementNotEnabled', `${label(holder.node)} is read-only there`);
  const edited = new Map(paragraphs.map((paragraph) => [paragraph.node, paragraph.text]));
  for (const { node, span } of passages.toReversed()) {
    const old = edited.get(node) ?? '';
    edited.set(node, old.slice(0, span.start) + text + old.slice(span.end));
  }
  // Where a paragraph is split between pages may change with its length.
  const joined = (texts: readonly string[]): string =>
    texts
      .join('')
      .replace(/[\r\n]/g, '')
      .replaceAll('\u00A0', ' ');
  const wanted = joined([...edited.values()]);
  const unmet = async ({ node }: Element, reading: Progress): Promise<string | undefined> => {
    const now = joined((await readParagraphs(desktop, node, reading)).map((paragraph) => paragraph.text));
    if (now === wanted) return undefined;
    let start = 0;
    while (now[start] === wanted[start]) start++;
    return `reads ${JSON.stringify(inContext({ text: now, span: { start, end: start } }))}, which is not the text with the replacement`;
  };
  await options.announce?.(holder, progress);
  const outcome = await replaceSpans(
    desktop,
    holder,
    passages,
    { text, expect: { unmet } },
    options,
    progress,
  );
  return { ...outcome, element: holder, method: 'action' };
}
