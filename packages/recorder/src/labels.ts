import { flatten, gapBeside, type Rect } from '@terminator-kit/accessibility';
import { type Element, label as nodeLabel } from '@terminator-kit/desktop';

const LABELLED = ['Edit', 'ComboBox', 'Slider', 'Spinner'];
const FARTHEST_LABEL_PIXELS = 300;
/** A sentence beside a field is no name for it. */
const LIKE_A_LABEL = /^.{0,39}[^.]$/;
const MOST_WORDS = 4;
/** These mean something else inside `${{ }}`. */
const RESERVED = ['env', 'inputs', 'variables', 'selectors', 'true', 'false', 'null', 'raw'];

/** What a person would call a control: its name, or else the label to its left or just above it. */
export function labelOf({ node, window, app }: Element): string {
  if (node === window.node) return '';
  // GTK names a drop-down after its choice.
  const isNamed = node.name && (node.role !== 'ComboBox' || node.name !== node.value);
  if (isNamed || !LABELLED.includes(node.role)) return node.name;
  const wrapper = app.ancestorsOf(node).find(({ role, name }) => name && LABELLED.includes(role));
  const box = node.bounds;
  if (wrapper || !box) return wrapper?.name ?? node.name;
  const [nearest] = flatten(window.node)
    .filter(
      ({ role, name, visible, editable }) =>
        role === 'Text' && visible && !editable && LIKE_A_LABEL.test(name),
    )
    .map(({ name, bounds }) => ({ name, gap: bounds ? gapTo(box, bounds) : Infinity }))
    .filter(({ gap }) => gap <= FARTHEST_LABEL_PIXELS)
    .sort((a, b) => a.gap - b.gap);
  return nearest?.name ?? node.name;
}

/** Names an element in the middle of a sentence. */
export function nameOf(element: Element): string {
  const { node, window } = element;
  if (node === window.node) return `the window of ${node.owner.processName}`;
  const name = labelOf(element) || (flatten(node).find((part) => part.name && part.visible)?.name ?? '');
  return name ? nodeLabel({ ...node, name }) : `the ${node.role}`;
}

/** A label on the same row wins over any above. */
function gapTo(box: Rect, label: Rect): number {
  const across = gapBeside(box, 'rightof', label);
  if (across !== undefined) return across / 2;
  const down = box.y - label.y - label.height;
  const isAbove = down >= 0 && down <= label.height && Math.abs(label.x - box.x) <= label.height;
  return isAbove ? FARTHEST_LABEL_PIXELS : Infinity;
}

/** Such as `first_name` for "First name: *". */
export function variableName(label: string): string {
  const words = label
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ['text'];
  const name = words.slice(0, MOST_WORDS).join('_');
  return RESERVED.includes(name) || /^\p{N}/u.test(name) ? `field_${name}` : name;
}
