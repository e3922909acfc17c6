import { flatten, MAX_TEXT_LENGTH, type TextSpan, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { describe, refresh } from './reading.ts';
import { type Element, label } from './views.ts';

const CONTEXT_CHARS = 40;

/** A field, or one paragraph of a document. */
export interface Paragraph {
  node: UiNode;
  text: string;
  /** The length of all the paragraphs before it. */
  offset: number;
}

export interface Passage extends Paragraph {
  span: TextSpan;
}

/** A rich editor is none: its text lies in its leaves. */
function isField({ role, editable, textBox, children }: UiNode): boolean {
  return role === 'Edit' || textBox === true || (editable === true && children.length === 0);
}

/** A window stands for its document, or else for its field of several lines. */
export function textHolderOf({ node, window }: Element): UiNode {
  const inside = node === window.node ? flatten(node).filter(({ visible }) => visible) : [];
  const holder =
    inside.find(({ role }) => role === 'Document') ??
    inside.find(({ role, multiLine }) => role === 'Edit' && multiLine) ??
    node;
  if (holder.drawn)
    throw new AutomationError('UnsupportedOperation', `${label(holder)} shows its text only as pixels`, {
      hint: 'get_window_tree with include_ocr reads them.',
    });
  if (holder.password)
    throw new AutomationError('UnsupportedOperation', `${label(holder)} is a password field`);
  return holder;
}

/** All of an element's text, in sight or not, in reading order. */
export async function readParagraphs(
  desktop: Desktop,
  holder: UiNode,
  progress: Progress,
): Promise<Paragraph[]> {
  const flowing = await desktop.ask(holder.owner, progress, async (attended) =>
    desktop.driver.tree.paragraphs?.(holder, attended),
  );
  const nodes =
    flowing ??
    (isField(holder) ? [holder] : holder.children.length > 0 ? holder.children.flatMap(textsIn) : [holder]);
  await describe(desktop, nodes, ['value'], progress);
  let length = 0;
  const paragraphs = nodes.map((node) => {
    const text = node.value ?? (isField(node) && node.role !== 'Text' ? '' : node.name);
    length += text.length;
    return { node, text, offset: length - text.length };
  });
  if (length >= MAX_TEXT_LENGTH)
    throw new AutomationError(
      'UnsupportedOperation',
      `${label(holder)} holds ${MAX_TEXT_LENGTH} characters or more`,
    );
  return paragraphs;
}

function textsIn(node: UiNode): UiNode[] {
  if (node.password || ['MenuBar', 'Menu', 'ScrollBar'].includes(node.role)) return [];
  if (isField(node)) return [node];
  const inner = node.children.flatMap(textsIn);
  return inner.length > 0 || !node.name ? inner : [node];
}

/** Case counts. A space also stands for one that does not break, and a straight quote for a curled one. */
export function findPassages(paragraphs: readonly Paragraph[], wanted: string): Passage[] {
  const plain = (text: string): string =>
    text
      .replace(/[\u00A0\u202F]/g, ' ')
      .replace(/[‘’]/g, "'")
      .replace(/[“”„]/g, '"');
  const sought = plain(wanted);
  return paragraphs.flatMap((paragraph) => {
    const text = plain(paragraph.text);
    const passages: Passage[] = [];
    for (
      let start = text.indexOf(sought);
      sought && start >= 0;
      start = text.indexOf(sought, start + sought.length)
    )
      passages.push({ ...paragraph, span: { start, end: start + sought.length } });
    return passages;
  });
}

/** A passage with a little of what surrounds it. */
export function inContext({ text, span: { start, end } }: Pick<Passage, 'text' | 'span'>): string {
  const [from, to] = [Math.max(0, start - CONTEXT_CHARS), end + CONTEXT_CHARS];
  const whole = text.slice(from, to).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, '');
  return `${from > 0 ? '…' : ''}${whole}${to < text.length ? '…' : ''}`;
}

/** The same passage as it is now. Scrolling replaces a document's paragraphs, and an edit moves its page breaks. */
export async function findPassageAgain(
  desktop: Desktop,
  holder: Element,
  passage: Passage,
  progress: Progress,
): Promise<Passage> {
  const { node, text, span, offset } = passage;
  const before = text.slice(0, span.end);
  delete node.value;
  await describe(desktop, [node], ['value'], progress);
  if ((node.value as string | undefined)?.startsWith(before)) return passage;
  const wanted = text.slice(span.start, span.end);
  const paragraphs = await readParagraphs(
    desktop,
    (await refresh(desktop, holder, {}, progress)).node,
    progress,
  );
  const same = findPassages(paragraphs, wanted).find(
    (one) => one.offset + one.span.start === offset + span.start,
  );
  if (same) return same;
  throw new AutomationError(
    'ElementDetached',
    `${label(holder.node)} has changed around ${JSON.stringify(inContext(passage))}`,
  );
}
