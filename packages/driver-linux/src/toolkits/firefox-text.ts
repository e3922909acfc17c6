import { MAX_TEXT_LENGTH, type Role, type UiNode } from '@terminator-kit/accessibility';
import { type Caller, optional } from '../atspi/application.ts';
import { createTextRun, sourceOf } from '../atspi/sources.ts';
import { withoutPadding } from '../atspi/text.ts';

/** Stands in a text for each child, in their order. */
const EMBEDDED = '\uFFFC';
const WITHOUT_TEXT: readonly Role[] = [
  'Image',
  'Menu',
  'MenuBar',
  'MenuItem',
  'Separator',
  'ToolBar',
  'Window',
];

/** Firefox has no objects for text: it lies in the element around it. Each stretch becomes a node, as in Chromium. */
export async function addTextRuns(caller: Caller, root: UiNode): Promise<void> {
  const holders: UiNode[] = [];
  const pending = [root];
  for (let node; (node = pending.pop());) {
    if (node.password || node.value !== undefined) continue;
    if (holdsRuns(node)) holders.push(node);
    for (const child of node.children) pending.push(child);
  }
  await Promise.all(
    holders.map(async (node) => {
      const text = await optional(
        caller.call<string>(sourceOf(node).item.path, 'Text', 'GetText', 'ii', 0, -1),
      );
      if (text) interleave(node, withoutPadding(caller, text).slice(0, MAX_TEXT_LENGTH));
    }),
  );
}

/** A plain field's text is its value, and an option's its name. */
function holdsRuns(node: UiNode): boolean {
  const field = ['ComboBox', 'Edit', 'Spinner'].includes(node.role);
  return !WITHOUT_TEXT.includes(node.role) && (node.children.length > 0 || !field);
}

function interleave(node: UiNode, text: string): void {
  const children: UiNode[] = [];
  const stretches = text.split(EMBEDDED);
  let start = 0;
  for (const [at, stretch] of stretches.entries()) {
    const end = start + stretch.length;
    // An editor's value is put together from its leaves, so there every stretch counts.
    const wanted = node.editable ? stretch !== '' : !node.name.includes(stretch.trim());
    if (wanted) children.push(createTextRun(node, at, stretch, [start, end]));
    const child = node.children[at];
    if (child) children.push(child);
    start = end + 1;
  }
  const added = children.length - Math.min(node.children.length, stretches.length);
  node.children = children.concat(node.children.slice(stretches.length));
  node.childCount += added;
}
