import type { Role, UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from './application.ts';
import { readText } from './details.ts';
import type { ItemReader } from './items.ts';
import { type Item, LABELLED_BY, type Relation } from './protocol.ts';
import { sourceOf } from './sources.ts';
import { isDisplay } from './translate.ts';

const FIELDS: readonly Role[] = ['ComboBox', 'Edit', 'Slider', 'Spinner'];
const ONE_CHARACTER = 0;

export function isField({ role }: UiNode): boolean {
  return FIELDS.includes(role);
}

/** Finds out what a field's role and name leave unsaid: that it is secret, or what a person would call it. */
export async function identifyField(caller: Caller, reader: ItemReader, node: UiNode): Promise<void> {
  const { item } = sourceOf(node);
  const mayBeMasked = caller.application.toolkit === 'gtk4' && node.role === 'Edit' && !node.password;
  if (mayBeMasked && !node.multiLine) Object.assign(node, await readMasking(caller, item));
  // Qt names a combo box by its choice.
  const label =
    caller.application.toolkit === 'qt' &&
    node.role === 'ComboBox' &&
    (await readLabel(caller, reader, item));
  if (label) Object.assign(node, { rawName: node.rawName ?? node.name, name: label.trim() });
  if (node.name) return;
  node.rawName ??= '';
  if (isDisplay(node, item)) {
    node.role = 'Text';
    node.value = (await readText(caller, item.path)) ?? '';
    node.name = node.value.trim();
  } else
    node.name = ((await readLabel(caller, reader, item)) ?? (await readPlaceholder(caller, item))).trim();
}

/** A GTK 4 entry that hides its text passes for a plain one. It draws other characters than it holds. */
async function readMasking(caller: Caller, item: Item): Promise<Pick<UiNode, 'password' | 'mayHideText'>> {
  const [drawn, held] = await Promise.all([
    optional(caller.call<string>(item.path, 'Text', 'GetStringAtOffset', 'iu', 0, ONE_CHARACTER)),
    optional(caller.call<number>(item.path, 'Text', 'GetCharacterAtOffset', 'i', 0)),
  ]);
  if (!drawn || !held) return { mayHideText: true };
  return drawn.codePointAt(0) === held ? {} : { password: true };
}

async function readLabel(caller: Caller, reader: ItemReader, { path }: Item): Promise<string | undefined> {
  const relations = await optional(caller.call<Relation[]>(path, 'Accessible', 'GetRelationSet'));
  const [, [label] = []] = relations?.find(([kind]) => kind === LABELLED_BY) ?? [];
  return (await reader.item(label))?.name;
}

async function readPlaceholder(caller: Caller, { path }: Item): Promise<string> {
  const attributes = await optional(caller.call<Record<string, string>>(path, 'Accessible', 'GetAttributes'));
  return attributes?.['placeholder-text'] ?? '';
}
