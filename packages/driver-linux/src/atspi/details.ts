import type { Detail, Role, UiNode } from '@terminator-kit/accessibility';
import { defaultActionIndex, readActionNames } from './action-names.ts';
import { type Caller, optional } from './application.ts';
import { readExtents, toScreen } from './placement.ts';
import { hasInterface, type Item, NativeRole, NULL_PATH } from './protocol.ts';
import { readAttributes, readName, readSelectedChild } from './queries.ts';
import { sourceOf } from './sources.ts';
import { readText } from './text.ts';
import { selectedName } from './translate.ts';

const WITHOUT_NUMBER: readonly Role[] = [
  'CheckBox',
  'DataItem',
  'Group',
  'MenuItem',
  'RadioButton',
  'Button',
];

const BLOCKS = ['heading', 'list item', 'paragraph', 'section'];

/** Each reader gives undefined where there is nothing to ask, which is most nodes. */
const READERS: Record<Detail, (caller: Caller, node: UiNode, item: Item) => Promise<void> | undefined> = {
  bounds: (caller, node, item) =>
    node.bounds || !hasInterface(item, 'Component') ? undefined : readBounds(caller, node),
  value: (caller, node, item) => (holdsValue(node, item) ? readValue(caller, node, item) : undefined),
  identity: readIdentity,
  actions: (caller, node, item) =>
    hasInterface(item, 'Action') ? readActions(caller, node, item) : undefined,
};

export async function readDetails(
  caller: Caller,
  nodes: readonly UiNode[],
  details: readonly Detail[],
): Promise<void> {
  const reads: Promise<void>[] = [];
  for (const node of nodes) {
    for (const detail of details) {
      const read = READERS[detail](caller, node, sourceOf(node).item);
      if (read) reads.push(read);
    }
  }
  await Promise.all(reads);
}

async function readBounds(caller: Caller, node: UiNode): Promise<void> {
  const { item, placement, span } = sourceOf(node);
  const extents = await readExtents(caller, item.path, span);
  if (!extents) return;
  const { x, y } = (await caller.application.toolkit.shiftOf?.(caller, node)) ?? { x: 0, y: 0 };
  node.bounds = toScreen(placement, { ...extents, x: extents.x + x, y: extents.y + y });
}

function holdsValue(node: UiNode, item: Item): boolean {
  if (node.password || node.value !== undefined) return false;
  return node.role === 'ComboBox' || holdsNumber(node, item) || holdsText(node, item);
}

/** LibreOffice gives a value to buttons and panels too, which says no more than their state. */
function holdsNumber({ role }: UiNode, item: Item): boolean {
  return !WITHOUT_NUMBER.includes(role) && hasInterface(item, 'Value');
}

function holdsText(node: UiNode, item: Item): boolean {
  const field = node.role === 'Edit' || node.role === 'Spinner' || item.role === NativeRole.tableCell;
  return (field || node.editable === true) && hasInterface(item, 'Text');
}

async function readValue(caller: Caller, node: UiNode, item: Item): Promise<void> {
  const [text, range] = await Promise.all([
    holdsText(node, item)
      ? readText(caller, item.path)
      : node.role === 'ComboBox'
        ? readChoice(caller, node, item)
        : undefined,
    holdsNumber(node, item) ? readRange(caller, item.path) : undefined,
  ]);
  if (range) node.range = range;
  // U+FFFC stands where a child element is embedded in the text.
  const whole = text?.includes('\uFFFC') ? contentOf(node).replace(/\n$/, '') : text;
  const value = whole ?? (range && String(Number(range.current.toPrecision(7))));
  if (value !== undefined) node.value = value;
}

/** The text of a rich editor, which lies in its leaves. Each block ends a line. */
function contentOf(node: UiNode): string {
  if (node.nativeRole === 'static' && node.children.length === 0) return sourceOf(node).item.name;
  const text = node.children.map(contentOf).join('');
  return BLOCKS.includes(node.nativeRole) && !text.endsWith('\n') ? `${text}\n` : text;
}

async function readRange(caller: Caller, path: string): Promise<UiNode['range']> {
  const names = ['CurrentValue', 'MinimumValue', 'MaximumValue'];
  const [current, minimum = 0, maximum = 0] = await caller.getEach<number>(path, 'Value', names);
  return current === undefined ? undefined : { current, minimum, maximum };
}

/** What a combo box shows. Each toolkit keeps it somewhere else. */
async function readChoice(caller: Caller, node: UiNode, item: Item): Promise<string | undefined> {
  const { toolkit } = caller.application;
  const near = node.children.flatMap((child) => [child, ...child.children]);
  const entry = near.find(({ role }) => role === 'Edit');
  if (entry) return entry.password ? undefined : readText(caller, sourceOf(entry).item.path);
  if (toolkit.choiceOf) return toolkit.choiceOf(node, item);
  if (!hasInterface(item, 'Selection')) return selectedName(node);
  const chosen = await readSelectedChild(caller, item.path);
  return !chosen || chosen[1] === NULL_PATH ? '' : readName(caller, chosen);
}

async function readIdentity(caller: Caller, node: UiNode, { path }: Item): Promise<void> {
  if (node.automationId !== undefined) return;
  const web = caller.application.toolkit.htmlAttributes;
  const [id, attributes] = await Promise.all([
    optional(caller.get<string>(path, 'Accessible', 'AccessibleId')),
    web ? readAttributes(caller, path) : undefined,
  ]);
  node.automationId = attributes?.id ?? id ?? '';
  if (attributes?.class) node.className = attributes.class;
}

async function readActions(caller: Caller, node: UiNode, item: Item): Promise<void> {
  const names = (await optional(readActionNames(caller, item))) ?? [];
  const index = defaultActionIndex(names);
  if (index < 0) return;
  node.actions = [...new Set([names[index] ?? '', ...names])];
  if (names[index] === 'toggle') node.toggles = true;
  const binding = await optional(caller.call<string>(item.path, 'Action', 'GetKeyBinding', 'i', index));
  // The form is "mnemonic;menu path;shortcut".
  const shortcut = binding?.split(';').findLast((part) => part !== '' && part !== '<VoidSymbol>');
  if (shortcut) node.shortcut = shortcut;
}
