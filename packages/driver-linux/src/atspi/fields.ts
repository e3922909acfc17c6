import type { Role, UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from './application.ts';
import type { ItemReader } from './items.ts';
import { type Item, LABELLED_BY, type ObjectReference, type Relation } from './protocol.ts';
import { readAttributes } from './queries.ts';
import { sourceOf } from './sources.ts';
import { readText } from './text.ts';
import { isDisplay, rename } from './translate.ts';

const FIELDS: readonly Role[] = ['ComboBox', 'Edit', 'Slider', 'Spinner'];

export function isField({ role }: UiNode): boolean {
  return FIELDS.includes(role);
}

/** Finds out what a field's role and name leave unsaid: that it is secret, or what a person would call it. */
export async function identifyField(caller: Caller, reader: ItemReader, node: UiNode): Promise<void> {
  const { item } = sourceOf(node);
  const { toolkit } = caller.application;
  await toolkit.inspectField?.(caller, node);
  const label =
    toolkit.comboBoxesNamedByChoice && node.role === 'ComboBox' && (await readLabel(caller, reader, item));
  if (label) rename(node, label.trim());
  if (node.name) return;
  node.rawName ??= '';
  if (isDisplay(node, item)) {
    node.role = 'Text';
    node.value = (await readText(caller, item.path)) ?? '';
    node.name = node.value.trim();
  } else
    node.name = ((await readLabel(caller, reader, item)) ?? (await readPlaceholder(caller, item))).trim();
}

async function readLabel(caller: Caller, reader: ItemReader, item: Item): Promise<string | undefined> {
  return (await reader.item(await readLabelReference(caller, item)))?.name;
}

export async function readLabelReference(
  caller: Caller,
  { path }: Item,
): Promise<ObjectReference | undefined> {
  const relations = await optional(caller.call<Relation[]>(path, 'Accessible', 'GetRelationSet'));
  return relations?.find(([kind]) => kind === LABELLED_BY)?.[1][0];
}

async function readPlaceholder(caller: Caller, { path }: Item): Promise<string> {
  return (await readAttributes(caller, path))['placeholder-text'] ?? '';
}
