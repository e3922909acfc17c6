import {
  centerOf,
  containsPoint,
  flatten,
  type NativeWindow,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Caller, Toolkit } from '../atspi/application.ts';
import { readDetails } from '../atspi/details.ts';
import { hasState, NativeRole } from '../atspi/protocol.ts';
import { sourceOf } from '../atspi/sources.ts';
import { selectedName } from '../atspi/translate.ts';
import { readDateField } from './date-fields.ts';
import { enableReadOnly, generic } from './generic.ts';

export const chromium: Toolkit = {
  ...generic,
  recognizes: ({ toolkitName }) => /chrom/i.test(toolkitName),
  // It batches its tree updates, and sends positions every 500 ms at most (`GetLocationSerializationDelay`).
  pacing: {
    repeatGapMs: 0,
    actionLagMs: 0,
    characterLagMs: 0,
    commandLagMs: 0,
    treeLagMs: 700,
    layoutLagMs: 600,
    // For the time of a double click, so that a page cannot have one answered by accident.
    dialogLagMs: 550,
  },
  // Its cache lacks every page that was loaded after its first client came.
  bulk: 'outline',
  plainRoles: [...generic.plainRoles, 'DataItem', 'HeaderItem', 'ListItem'],
  hitTest: 'late',
  fieldsTakeOnlyKeys: true,
  tidy(node, item, parent) {
    enableReadOnly(node, item);
    if (parent?.role === 'ComboBox' && node.role === 'Menu') node.scrollsUnseen = true;
    if (item.role === NativeRole.dateEditor && !hasState(item, 'readOnly')) node.editable = true;
  },
  async finish(caller, { nodes, popups }) {
    const open = nodes.filter(({ role, expanded }) => role === 'ComboBox' && expanded);
    for (const box of open) await hideIfScrolled(caller, box, popups());
    const dates = nodes.filter((node) => sourceOf(node).item.role === NativeRole.dateEditor);
    await Promise.all(dates.map((field) => readDateField(caller, field)));
  },
  choiceOf: selectedName,
};

/** A list opens scrolled to its choice, and its options say where they would be if it were not. */
async function hideIfScrolled(caller: Caller, box: UiNode, popups: readonly NativeWindow[]): Promise<void> {
  const options = box.children
    .filter(({ scrollsUnseen }) => scrollsUnseen)
    .flatMap(flatten)
    .slice(1);
  const chosen = options.filter(({ selected }) => selected);
  if (options.length === 0 || popups.length === 0) return;
  await readDetails(caller, chosen, ['bounds']);
  if (
    chosen.some(
      ({ bounds }) => bounds && popups.some((popup) => containsPoint(popup.bounds, centerOf(bounds))),
    )
  )
    return;
  for (const option of options) option.visible = false;
}
