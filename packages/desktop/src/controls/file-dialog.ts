import { flatten, type KeyStroke, plainKey, textToStrokes, type UiNode } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { DEFAULT_PATIENCE_MS, type Desktop } from '../desktop.ts';
import { locate } from '../find/locate.ts';
import type { Objection } from '../find/objections.ts';
import { refresh } from '../find/reading.ts';
import { type Found, type Target, targetOf } from '../find/target.ts';
import { isBlank } from '../find/treeless.ts';
import { type AppView, type Element, focusedIn, label, nativeWindowOf } from '../find/views.ts';
import { type Acted, type ActionOptions, afterEarlierInput } from '../input/action.ts';
import { locateForKeys } from '../input/focus.ts';
import { sendKeys } from '../input/keys.ts';
import { click } from '../input/pointer.ts';
import type { Outcome } from '../observe/outcome.ts';
import { readWithValues, REREAD_MS } from '../observe/settle.ts';
import { currentWindow } from '../screen/window-picture.ts';
import { buttonNamed } from './dialog-buttons.ts';
import { typePathInSheet } from './go-to-sheet.ts';
import { invoke } from './press.ts';
import { EMPTY_LINE } from './type-blind.ts';
import { typeText } from './type-text.ts';

const ACCEPTS = ['Open', 'Save', 'Select', 'Select Folder', 'Choose', 'Upload', 'Export', 'OK'];
const FILE_VIEWS = ['Table', 'DataGrid', 'List', 'Tree'];
const REPLACES = ['Replace', 'Yes', 'Overwrite'];

interface FileOptions extends ActionOptions {
  /** Whether there is a file at the path. */
  exists: boolean;
  /** Agrees when the dialog asks whether to replace the file. */
  overwrite?: boolean;
}

/** Types a path into the target's file dialog, and waits until that has taken it and closed. */
export async function answerFileDialog(
  desktop: Desktop,
  target: Target,
  path: string,
  options: FileOptions,
  progress: Progress,
): Promise<Acted> {
  if (/\p{Cc}/u.test(path))
    throw new AutomationError('InvalidArgument', 'A path with a control character cannot be typed');
  const found = await locate(desktop, target, { forInput: true, check: notAFileDialog }, progress);
  const whole = targetOf({ ...found, node: found.window.node }, target.timeoutMs);
  const { element: dialog } = await locateForKeys(desktop, whole, options, progress);
  const typed = await typePath(desktop, dialog, path, options, progress);
  try {
    await accept(desktop, dialog, options, progress);
    const app = await awaitClosing(desktop, dialog, options, progress);
    const { name } = dialog.node;
    const seen = {
      changes: [`- [Window] ${name}`],
      openedWindows: [],
      closedWindows: [name],
      warnings: typed.warnings,
    };
    return { ...seen, effect: 'confirmed', method: 'keyboard', element: dialog, app };
  } catch (error) {
    throw afterEarlierInput(error);
  }
}

/** Enter is the last resort: a browser makes Cancel the default, so that a page cannot trick a person into uploading. */
async function accept(
  desktop: Desktop,
  dialog: Element,
  options: FileOptions,
  progress: Progress,
): Promise<void> {
  const now = await refresh(desktop, dialog, {}, progress);
  const { handle, pid } = nativeWindowOf(now.window);
  const button = await buttonNamed(desktop, now, ACCEPTS, ['Cancel'], progress);
  if (!button) {
    if (isBlank(now.node))
      throw stillOpen(dialog, undefined, 'No button such as Open or Save was seen. Click it yourself.');
    await sendKeys(desktop, now, { strokes: [plainKey('Enter')], hold: 'window' }, options, progress);
    return;
  }
  // Some dialogs would close all the same, having chosen nothing.
  if (!options.exists && /open|upload/i.test(button.node.name))
    throw stillOpen(dialog, undefined, 'There is no such file to open.');
  const press = (): Promise<Acted> =>
    invoke(desktop, targetOf(button, DEFAULT_PATIENCE_MS), { ...options, announce: undefined }, progress);
  const suggests = desktop.driver.windows.list().some((other) => other.popup && other.pid === pid);
  await press();
  // A list of suggested names takes the first click, and Escape would drop the path with it.
  if (suggests && button.node.drawn && currentWindow(desktop, handle)?.active) await press();
}

/** A path must not go to just any window. */
function notAFileDialog({ window: { node, native } }: Element): Objection | undefined {
  const isDialog = node.dialog === true || native?.parentHandle !== undefined;
  if (isDialog && (isBlank(node) || flatten(node).some(({ role }) => FILE_VIEWS.includes(role))))
    return undefined;
  return {
    code: 'ElementNotFound',
    reason: 'is no file dialog',
    hint: isDialog
      ? 'If this is a message in front of the file dialog, click one of its buttons first.'
      : 'Open the dialog first. If another process shows it, leave out process.',
  };
}

async function typePath(
  desktop: Desktop,
  dialog: Found,
  path: string,
  options: ActionOptions,
  progress: Progress,
): Promise<Outcome> {
  const { pathKeys, takesPathInSheet } = desktop.driver;
  if (takesPathInSheet) return typePathInSheet(desktop, dialog, path, pathKeys, options, progress);
  if (!isBlank(dialog.node))
    return typeText(
      desktop,
      await pathField(desktop, dialog, pathKeys, options, progress),
      path,
      options,
      progress,
    );
  const press = (...keys: KeyStroke[]): Promise<Outcome> =>
    sendKeys(desktop, dialog, { strokes: keys, hold: 'window' }, options, progress);
  await press(...pathKeys, ...EMPTY_LINE, ...textToStrokes(path));
  // The field may have gone on with the name of another file.
  return press(plainKey('Delete'));
}

/** A dialog for saving starts in its field. One for opening may show none until it is asked to. */
async function pathField(
  desktop: Desktop,
  dialog: Found,
  strokes: readonly KeyStroke[],
  options: ActionOptions,
  progress: Progress,
): Promise<Target> {
  const fieldIn = ({ node }: Element): UiNode | undefined =>
    [focusedIn(node)].find((one) => one?.editable && one.visible);
  if (!fieldIn(dialog)) await sendKeys(desktop, dialog, { strokes, hold: 'window' }, options, progress);
  const check = (now: Element): Objection | undefined =>
    fieldIn(now) ? undefined : { code: 'UnsupportedOperation', reason: 'offers no field for a path' };
  const timeoutMs = options.patienceMs ?? DEFAULT_PATIENCE_MS;
  const ready = await locate(desktop, targetOf(dialog, timeoutMs), { check }, progress);
  return targetOf({ ...ready, node: fieldIn(ready) ?? ready.node }, timeoutMs);
}

async function awaitClosing(
  desktop: Desktop,
  dialog: Element,
  options: FileOptions,
  progress: Progress,
): Promise<AppView> {
  const timeoutMs = options.patienceMs ?? DEFAULT_PATIENCE_MS;
  const answered = new Set(dialog.app.roots.map(({ ref }) => ref));
  const known = answered.size;
  for (let until = performance.now() + timeoutMs; ; await desktop.nextChange(REREAD_MS, progress)) {
    const app = await readWithValues(desktop, dialog.app, progress);
    if (!currentWindow(desktop, nativeWindowOf(dialog.window).handle)) return app;
    const question = app.windows.find(
      ({ node, native }) => native && !native.popup && !answered.has(node.ref),
    );
    const agreement =
      question && options.exists && options.overwrite && answered.size === known
        ? await buttonNamed(desktop, app.element(question.node), REPLACES, ['Cancel', 'No'], progress)
        : undefined;
    if (question && agreement) {
      answered.add(question.node.ref);
      await click(desktop, targetOf(agreement, timeoutMs), options, progress);
      until = performance.now() + timeoutMs;
    } else if (
      app.askedAt >= until ||
      (question?.native?.parentHandle === dialog.window.native?.handle && question)
    ) {
      throw stillOpen(dialog, question?.node);
    }
  }
}

function stillOpen({ node }: Element, question: UiNode | undefined, hint?: string): AutomationError {
  const words =
    question &&
    flatten(question).filter(({ role, visible }) => visible && (role === 'Text' || role === 'Window'));
  const says = words
    ? `, and says: ${words
        .map(({ name }) => name)
        .filter(Boolean)
        .join(' ')}`
    : '';
  return new AutomationError('NoEffect', `${label(node)} is still open${says}`, {
    hint:
      hint ??
      (question
        ? 'Click one of the buttons of that message. A call that has overwrite from the start agrees to replace a file.'
        : 'The file or its folder may not exist, or may be of a kind that the dialog does not take.'),
    data: { effect: 'none' },
  });
}
