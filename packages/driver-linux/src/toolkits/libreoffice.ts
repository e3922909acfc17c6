import { flatten } from '@terminator-kit/accessibility';
import type { Toolkit } from '../atspi/application.ts';
import { readDetails } from '../atspi/details.ts';
import { generic } from './generic.ts';
import { gtk3 } from './gtk3.ts';
import { notePlace, shiftOf } from './libreoffice/bounds.ts';
import { assembleComboBoxes, focusComboBox } from './libreoffice/combo-boxes.ts';
import { finishMenus, readBars } from './libreoffice/menus.ts';
import { readParagraphs } from './libreoffice/paragraphs.ts';
import { performOnSheet } from './libreoffice/sheet-actions.ts';
import { markSheets, noteCell } from './libreoffice/sheet-parts.ts';
import { correctCursorCell, sheets } from './libreoffice/sheet-reading.ts';

/** GTK 3 draws its menus and dialogs, and its own widgets the rest. */
export const libreoffice: Toolkit = {
  ...gtk3,
  recognizes: ({ toolkitName, version, applicationName }) =>
    toolkitName === 'VCL' ||
    (/^soffice/.test(applicationName) && /^gtk$/i.test(toolkitName) && version.startsWith('3')),
  // Commands run from its event queue, and its bars are brought up to date by a timer.
  pacing: { ...gtk3.pacing, treeLagMs: 500 },
  // Once a dialog has closed, the ATK bridge's cache may hold a freed object, and `Cache.GetItems` kills the process.
  bulk: 'none',
  readBranch: readBars,
  tidy(node, item, parent) {
    generic.tidy?.(node, item, parent);
    notePlace(node, item, parent);
    noteCell(node, parent);
  },
  finish: (caller, { root }) => correctCursorCell(caller, root),
  async finishWindows(caller, windows) {
    finishMenus(
      caller,
      windows.map(({ node }) => node),
    );
    const nodes = windows.flatMap(({ node }) => flatten(node));
    for (const { node } of windows) markSheets(node);
    // A paragraph has no name, and a selector finds it by its text.
    const paragraphs = nodes.filter(
      ({ nativeRole, name }) => !name && ['paragraph', 'heading'].includes(nativeRole),
    );
    await Promise.all([
      readDetails(caller, paragraphs, ['value']),
      ...nodes.filter(({ focused }) => focused).map((node) => correctCursorCell(caller, node)),
    ]);
    return assembleComboBoxes(caller, windows);
  },
  choiceOf: () => undefined,
  shiftOf,
  performOwn: async (caller, node, action) =>
    (action.kind === 'focus' ? await focusComboBox(caller, node) : undefined) ??
    performOnSheet(caller, node, action),
  paragraphs: readParagraphs,
  sheets,
};
