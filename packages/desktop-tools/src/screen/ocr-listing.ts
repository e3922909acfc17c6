import { intersection, type NativeWindow, type Rect } from '@terminator-kit/accessibility';
import { describeError, hasCode, type Progress, type ToolCall, type ToolResult } from '@terminator-kit/core';
import {
  betweenActions,
  cropped,
  currentWindow,
  type Desktop,
  type OcrWord,
  type Picture,
  recognizePixels,
  renderOcr,
  takePicture,
  uncover,
} from '@terminator-kit/desktop';
import type { SharedArguments } from '../ui/fields.ts';
import { rememberIndexes } from '../ui/indexes.ts';
import { finishReply, type Reply } from '../ui/replies.ts';
import { coverWarnings, nativeWindowNamed, present } from './subject.ts';

/** Reads a window's text from its pixels, and numbers the words for clicking. */
export async function listOcr(
  desktop: Desktop,
  handle: number,
  args: SharedArguments,
  { progress, ...call }: ToolCall,
): Promise<Reply> {
  rememberIndexes(call.connection, 'ocr', []);
  const { window, picture, warnings } = await betweenActions(desktop, progress, async () => {
    const shown = await present(desktop, handle, args, { ...call, progress });
    return {
      window: shown,
      warnings: coverWarnings(desktop, shown),
      picture: await takePicture(desktop, shown.bounds, shown, progress),
    };
  });
  const { text, words } = renderOcr(await recognizePixels(picture.pixels, progress, picture.area));
  const regions = words.map((word) => ({
    region: {
      label: word.text,
      listedAt: word.bounds,
      locate: (locating: Progress) => findWord(desktop, word, window, picture, locating),
    },
  }));
  rememberIndexes(call.connection, 'ocr', regions);
  return { ocr_tree: text, ...(warnings.length > 0 && { warnings }) };
}

/** Answers from pixels alone for a window whose tree could not be read; rethrows `treeError` if there is none. */
export async function ocrWithoutTree(
  desktop: Desktop,
  treeError: unknown,
  args: SharedArguments & { title?: string },
  call: ToolCall,
): Promise<ToolResult> {
  const unreadable = hasCode(
    treeError,
    'UnsupportedOperation',
    'ApplicationNotResponding',
    'WindowNotFound',
    'ElementNotFound',
  );
  const window = unreadable ? nativeWindowNamed(desktop, args, call) : undefined;
  if (!window) throw treeError;
  rememberIndexes(call.connection, 'ui_tree', []);
  const { processName, pid } = desktop.driver.ownerOf(window.pid);
  const data = {
    process: processName,
    pid,
    title: window.title,
    tree_type: 'none',
    tree_error: describeError(treeError),
    ...(await listOcr(desktop, window.handle, args, call)),
  };
  return finishReply(desktop, undefined, data, args, call, window);
}

/** Where a listed word is now, provided that the same place in its window still says the same. */
async function findWord(
  desktop: Desktop,
  word: OcrWord,
  listedIn: NativeWindow,
  listed: Picture,
  progress: Progress,
): Promise<Rect | undefined> {
  if (!currentWindow(desktop, listedIn.handle)) return undefined;
  const window = await uncover(desktop, listedIn.handle, progress);
  const place = {
    ...word.bounds,
    x: word.bounds.x + window.bounds.x - listedIn.bounds.x,
    y: word.bounds.y + window.bounds.y - listedIn.bounds.y,
  };
  const now = await takePicture(desktop, window.bounds, window, progress);
  if (cropped(now, place).equals(cropped(listed, word.bounds))) return place;
  // Hovering or a change of focus repaints a word without changing it.
  const lines = await recognizePixels(now.pixels, progress, now.area);
  return lines
    .flatMap(({ words }) => words)
    .find(({ text, bounds }) => text === word.text && intersection(bounds, place))?.bounds;
}
