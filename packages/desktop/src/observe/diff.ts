import type { UiNode } from '@terminator-kit/accessibility';
import { isFromPixels } from '../find/treeless.ts';
import { nodeLine } from '../render/node-line.ts';

/** An element that has changed, come or gone. */
export interface Change {
  was?: UiNode;
  now?: UiNode;
}

export interface TreeDiff {
  /** Changed lines, each prefixed `- ` or `+ `. */
  lines: string[];
  /** Something changed besides the focus and what moves by itself. */
  substantial: boolean;
  changed: Change[];
  focusMoved: boolean;
}

/** Compares what is showing in two readings, in time linear in their size. */
export function diffTrees(
  before: readonly UiNode[],
  after: readonly UiNode[],
  isIncidental: (node: UiNode) => boolean = () => false,
): TreeDiff {
  const counts = (node: UiNode): boolean => !movesByItself(node) && !isIncidental(node);
  const old = new Map(before.filter(isNoticeable).map((node) => [node.ref, node]));
  const now = after.filter(isNoticeable);
  const present = new Set(now.map(({ ref }) => ref));
  // Toolkits rebuild rows under new references; one that reads as before has not changed.
  const vanished = new Map<string, UiNode[]>();
  for (const node of old.values()) {
    if (present.has(node.ref)) continue;
    const line = nodeLine(node);
    const twins = vanished.get(line);
    if (twins) twins.push(node);
    else vanished.set(line, [node]);
  }

  const diff: TreeDiff = { lines: [], substantial: false, changed: [], focusMoved: false };
  const added: string[] = [];
  for (const node of now) {
    const line = nodeLine(node);
    const previous = old.get(node.ref) ?? vanished.get(line)?.pop();
    if (previous && nodeLine(previous) === line && previous.value === node.value) continue;
    if (previous) added.push(`- ${nodeLine(previous)}`);
    added.push(`+ ${line}`);
    if (node.focused !== (previous?.focused ?? false)) diff.focusMoved = true;
    const sameButForFocus =
      previous &&
      previous.value === node.value &&
      nodeLine(previous, { focus: false }) === nodeLine(node, { focus: false });
    if (!sameButForFocus && counts(node)) diff.changed.push({ was: previous, now: node });
  }
  const removed = [...vanished.values()].flat();
  for (const was of removed.filter(counts)) diff.changed.push({ was });
  diff.substantial = diff.changed.length > 0;
  diff.lines = [...added, ...removed.map((node) => `- ${nodeLine(node)}`)];
  return diff;
}

/** Bare containers come and go with their contents, and say nothing of their own. */
function isNoticeable(node: UiNode): boolean {
  const { visible, role, name, focusable } = node;
  if (isFromPixels(node)) return false;
  return visible && (name !== '' || focusable || !['Pane', 'Group', 'Separator', 'Custom'].includes(role));
}

function movesByItself({ role }: UiNode): boolean {
  return role === 'ProgressBar' || role === 'ToolTip';
}
