import type { TextSpan, UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from './application.ts';
import { hasInterface } from './protocol.ts';
import { sourceOf } from './sources.ts';
import { readText } from './text.ts';

/** An element's text, and the way between JavaScript's offsets and its own. */
interface Counted {
  path: string;
  text: string;
  toNative(offset: number): number;
  fromNative(offset: number): number;
}

/** AT-SPI counts code points, but some toolkits count UTF-16 units all the same. The length shows which. */
async function count(caller: Caller, node: UiNode): Promise<Counted | undefined> {
  if (node.password) return undefined;
  const { item, span } = sourceOf(node);
  const { path } = item;
  const [whole, length] = await Promise.all([
    readText(caller, path),
    optional(caller.get<number>(path, 'Text', 'CharacterCount')),
  ]);
  // U+FFFC stands for a child, whose text is counted elsewhere.
  if (whole === undefined || (!span && whole.includes('\uFFFC'))) return undefined;
  const inUnits = length === whole.length;
  const unitsTo = (offset: number): number =>
    inUnits ? offset : [...whole].slice(0, offset).join('').length;
  // A label's text is its name, which is trimmed, and may be only a stretch of its object's.
  const base =
    node.value === undefined && !node.editable
      ? Math.max(0, whole.indexOf(node.name, unitsTo(span?.[0] ?? 0)))
      : 0;
  return {
    path,
    text: whole.slice(base),
    toNative: (offset) => (inUnits ? base + offset : [...whole.slice(0, base + offset)].length),
    fromNative: (offset) => unitsTo(offset) - base,
  };
}

export async function selectSpan(caller: Caller, node: UiNode, span: TextSpan): Promise<boolean> {
  const counted = await count(caller, node);
  if (!counted) return false;
  const [start, end] = [span.start, span.end].map(counted.toNative);
  const ask = (member: string, signature: string, ...body: unknown[]): Promise<unknown> =>
    optional(caller.call(counted.path, 'Text', member, signature, ...body));
  if (start === end) {
    await ask('RemoveSelection', 'i', 0);
    return (await ask('SetCaretOffset', 'i', start)) !== false;
  }
  // Adding comes second, since it may keep what is selected in another paragraph.
  return (
    (await ask('SetSelection', 'iii', 0, start, end)) === true ||
    (await ask('AddSelection', 'ii', start, end)) !== false
  );
}

export async function replaceSpan(
  caller: Caller,
  node: UiNode,
  span: TextSpan,
  text: string,
): Promise<boolean> {
  if (caller.application.toolkit.fieldsTakeOnlyKeys) return false;
  const direct =
    hasInterface(sourceOf(node).item, 'EditableText') && !node.skipsHandlers && !text.includes('\0');
  const counted = direct ? await count(caller, node) : undefined;
  if (!counted) return false;
  const { path } = counted;
  const [start, end] = [span.start, span.end].map(counted.toNative);
  // Put in behind the old text, the new takes its formatting, and nothing is lost if it is refused.
  const insert = (): Promise<unknown> =>
    optional(caller.call(path, 'EditableText', 'InsertText', 'isi', end, text, Buffer.byteLength(text)));
  if (text !== '' && (await insert()) !== true) return false;
  const old = await optional(caller.call<string>(path, 'Text', 'GetText', 'ii', start, end));
  // The insertion may have moved a page break. The reading back then shows that both texts are there.
  if (old === counted.text.slice(span.start, span.end))
    await caller.call(path, 'EditableText', 'DeleteText', 'ii', start, end);
  return true;
}

export async function readSelection(
  caller: Caller,
  node: UiNode,
): Promise<(TextSpan & { text: string }) | undefined> {
  const counted = await count(caller, node);
  if (!counted) return undefined;
  const [[from = 0, to = 0] = [], caret = -1] = await Promise.all([
    optional(caller.callForAll<number[]>(counted.path, 'Text', 'GetSelection', 'i', 0)),
    optional(caller.get<number>(counted.path, 'Text', 'CaretOffset')),
  ]);
  if (from === to && caret < 0) return undefined;
  const [start = 0, end = 0] = (from === to ? [caret, caret] : [Math.min(from, to), Math.max(from, to)]).map(
    counted.fromNative,
  );
  return { start, end, text: counted.text.slice(start, end) };
}
