import { MAX_TEXT_LENGTH, type UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from '../../atspi/application.ts';
import { ItemReader } from '../../atspi/items.ts';
import { FLOWS_FROM, FLOWS_TO, type Relation } from '../../atspi/protocol.ts';
import { createChildNode, sourceOf } from '../../atspi/sources.ts';
import { readText } from '../../atspi/text.ts';

/** Writer lists only the paragraphs in sight, but each names its neighbours in the body. */
export async function readParagraphs(caller: Caller, document: UiNode): Promise<UiNode[] | undefined> {
  const first = document.nativeRole === 'document text' ? inBody(document) : undefined;
  if (!first) return undefined;
  const reader = new ItemReader(caller);
  const seen = new Set([sourceOf(first).item.path]);
  let length = 0;
  const follow = async (direction: number): Promise<UiNode[]> => {
    const found: UiNode[] = [];
    for (let { path } = sourceOf(first).item; length < MAX_TEXT_LENGTH;) {
      const relations = await caller.call<Relation[]>(path, 'Accessible', 'GetRelationSet');
      const [, [next] = []] = relations.find(([kind]) => kind === direction) ?? [];
      if (!next || seen.has(next[1])) break;
      seen.add((path = next[1]));
      const [item, value] = await Promise.all([reader.item(next), optional(readText(caller, path))]);
      if (item) found.push(Object.assign(createChildNode(document, item), { value }));
      length += value?.length ?? 0;
    }
    return found;
  };
  const [before, after] = await Promise.all([follow(FLOWS_FROM), follow(FLOWS_TO)]);
  return [...before.reverse(), first, ...after];
}

/** Headers, footers, notes and frames have flows of their own. */
function inBody(node: UiNode): UiNode | undefined {
  if (['paragraph', 'heading'].includes(node.nativeRole)) return node;
  const holdsBody = ['document text', 'table', 'table cell', 'section'].includes(node.nativeRole);
  return holdsBody ? node.children.map(inBody).find((paragraph) => paragraph) : undefined;
}
