import {
  type AppWindow,
  centerOf,
  containsPoint,
  enclosingRect,
  flatten,
  intersection,
  isShowing,
  type NativeWindow,
  type Owner,
  type Rect,
  sameRect,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { asRead } from '@terminator-kit/selector';
import { createHash } from 'node:crypto';
import type { Desktop } from '../desktop.ts';
import { findBoxes } from '../screen/boxes.ts';
import { type OcrWord, recognizePixels } from '../screen/ocr.ts';
import { phrasesOf } from '../screen/phrases.ts';
import { changedPatches, touchesAny } from '../screen/pixel-changes.ts';
import { currentWindow, type Picture, pictureOfWindow, windowsAbove } from '../screen/window-picture.ts';
import { drawnNode, isFromPixels, windowNode } from './treeless.ts';
import { AppView } from './views.ts';

/** A wait looks at the same few pictures again and again, as a caret blinks. */
const REMEMBERED_PICTURES = 16;
/** A taller box holds several lines, or other controls. */
const TALLEST_CONTROL = 60;
/** No button's text comes this close to its side. */
const FIELD_INSET = 4;

interface Look {
  /** The texts that may be only part of a phrase. */
  parts: readonly string[];
  /** Also reads each picture in a second way, which finds some of what the first has missed. */
  twice: boolean;
}

interface Recognized {
  phrases: OcrWord[][];
  boxes: Rect[];
}

/** A window's pixels at one moment, and what then lay over it. */
export interface Snapshot {
  window: NativeWindow;
  picture: Picture;
  covers: Rect[];
}

const sightings = new WeakMap<UiNode, { window: NativeWindow; picture: Picture }>();

/** Adds to a reading what those of its windows show: each phrase, the words in it that hold a wanted part, and each box. */
export async function addDrawnText(
  desktop: Desktop,
  app: AppView,
  windows: readonly AppWindow[],
  look: Look,
  progress: Progress,
): Promise<void> {
  // An application may hold its menus and tooltips in their window's tree, or in none.
  const popups = desktop.driver.windows
    .list()
    .filter(({ popup, pid }) => popup && pid === app.owner.pid)
    .filter(({ handle }) => !app.windows.some(({ native }) => native?.handle === handle));
  for (const [at, { node: root, native }] of windows.entries()) {
    const own = native && currentWindow(desktop, native.handle);
    if (!own) continue;
    for (const node of flatten(root)) node.children = node.children.filter((child) => !isFromPixels(child));
    for (const window of [...(at === 0 ? popups : []), own]) {
      const picture = await pictureOfWindow(desktop, window, progress);
      const snapshot = picture && { window, picture, covers: coversOf(desktop, window) };
      const nodes = snapshot ? await readSnapshot(desktop, app, snapshot, look, progress) : [];
      place(root, window === own ? flatten(root).filter((node) => node.visible && !node.drawn) : [], nodes);
    }
  }
  app.noteGrowth();
}

/** It costs no OCR, and does not wait for painting to end. Nothing for a window that is not on screen. */
export async function snapshotOf(
  desktop: Desktop,
  window: NativeWindow,
  progress: Progress,
): Promise<Snapshot | undefined> {
  const { screen } = desktop.driver;
  const area = intersection(window.bounds, enclosingRect(screen.monitors()));
  if (!area || !isShowing(window)) return undefined;
  const covers = coversOf(desktop, window);
  return { window, picture: { pixels: await screen.capture(area, progress), area }, covers };
}

/** A reading of what windows with no tree showed, which may have changed or gone since. */
export async function viewOfSnapshots(
  desktop: Desktop,
  owner: Owner,
  snapshots: readonly Snapshot[],
  parts: Look['parts'],
  progress: Progress,
): Promise<AppView> {
  const windows = snapshots.map((snapshot) => ({
    node: windowNode(owner, snapshot.window),
    native: snapshot.window,
    snapshot,
  }));
  const app = new AppView(owner, windows);
  for (const { node, snapshot } of windows)
    place(node, [], await readSnapshot(desktop, app, snapshot, { parts, twice: false }, progress));
  app.noteGrowth();
  return app;
}

function coversOf(desktop: Desktop, window: NativeWindow): Rect[] {
  return windowsAbove(desktop, window).map(({ frame }) => frame);
}

async function readSnapshot(
  desktop: Desktop,
  app: AppView,
  { window, picture, covers }: Snapshot,
  look: Look,
  progress: Progress,
): Promise<UiNode[]> {
  if (covers.some((cover) => sameRect(intersection(cover, picture.area), picture.area))) return [];
  const { phrases, boxes } = await recognize(desktop, picture, false, progress);
  const second = look.twice ? (await recognize(desktop, picture, true, progress)).phrases : [];
  const first = phrases.map((words) => phraseNode(app, words, look.parts));
  const isNew = ({ name, bounds }: UiNode): boolean =>
    !first.some(
      (seen) =>
        seen.bounds &&
        bounds &&
        intersection(seen.bounds, bounds) &&
        asRead(seen.name).includes(asRead(name)),
    );
  const texts = [...first, ...second.map((words) => phraseNode(app, words, look.parts)).filter(isNew)];
  const nodes = [...boxes.map((box) => boxNode(app, box, texts)), ...texts].filter(
    ({ bounds }) => bounds && !touchesAny(bounds, covers),
  );
  for (const node of nodes.flatMap(flatten)) sightings.set(node, { window, picture });
  return nodes;
}

/** The window or popup in whose pixels something was seen, as it was then. */
export function seenIn(node: UiNode): NativeWindow | undefined {
  return sightings.get(node)?.window;
}

/** Whether what was seen in the pixels has since been moved or painted over. */
export async function hasBeenRedrawn(desktop: Desktop, node: UiNode, progress: Progress): Promise<boolean> {
  const seen = sightings.get(node);
  if (!seen || !node.bounds) return false;
  const window = currentWindow(desktop, seen.window.handle);
  const picture = window && (await pictureOfWindow(desktop, window, progress));
  return !picture || touchesAny(node.bounds, changedPatches(seen.picture, picture));
}

function noPictures(): Map<string, Recognized> {
  return new Map();
}

async function recognize(
  desktop: Desktop,
  picture: Picture,
  byRows: boolean,
  progress: Progress,
): Promise<Recognized> {
  const known = desktop.lifetime.use(noPictures);
  const key = createHash('sha256')
    .update(JSON.stringify([picture.area, byRows]))
    .update(picture.pixels.data)
    .digest('hex');
  const recognized = known.get(key) ?? {
    phrases: (await recognizePixels(picture.pixels, progress, picture.area, byRows)).flatMap(({ words }) =>
      phrasesOf(words),
    ),
    boxes: findBoxes(picture).filter(({ height }) => height <= TALLEST_CONTROL),
  };
  known.delete(key);
  known.set(key, recognized);
  for (const old of [...known.keys()].slice(0, -REMEMBERED_PICTURES)) known.delete(old);
  return recognized;
}

const spell = (words: readonly OcrWord[]): string => words.map(({ text }) => text).join(' ');

function phraseNode({ owner }: AppView, words: readonly OcrWord[], parts: readonly string[]): UiNode {
  const nodeOf = (drawn: 'phrase' | 'words', run: readonly OcrWord[]): UiNode =>
    drawnNode(owner, drawn, 'Text', spell(run), enclosingRect(run.map(({ bounds }) => bounds)));
  const runs = parts.map(asRead).flatMap((part) => {
    const count = part.split(' ').length;
    return words
      .map((_, at) => words.slice(at, at + count))
      .filter((run) => run.length < words.length && asRead(spell(run)).includes(part));
  });
  const children = runs.map((run) => nodeOf('words', run));
  return { ...nodeOf('phrase', words), children, childCount: children.length };
}

/** A button's text is in its middle. A field's starts at its side, or it has none. */
function boxNode({ owner }: AppView, box: Rect, texts: readonly UiNode[]): UiNode {
  const held = texts.flatMap(({ name, bounds }) =>
    /[\p{L}\p{N}]/u.test(name) && bounds && containsPoint(box, centerOf(bounds)) ? [bounds] : [],
  );
  const offCentre = held.length > 0 ? Math.abs(centerOf(enclosingRect(held)).x - centerOf(box).x) : Infinity;
  const isField =
    (offCentre > box.height / 4 || held.some(({ x }) => x - box.x <= FIELD_INSET)) &&
    box.width > 2 * box.height;
  return drawnNode(owner, 'box', isField ? 'Edit' : 'Button', '', box);
}

/** Puts each inside the smallest of the elements or boxes that it lies on, or else in the root. */
function place(root: UiNode, elements: readonly UiNode[], nodes: readonly UiNode[]): void {
  const holders = [...elements];
  const size = ({ bounds }: UiNode): number => (bounds ? bounds.width * bounds.height : Infinity);
  for (const node of nodes) {
    const middle = centerOf(node.bounds as Rect);
    const holder = holders.reduce(
      (best, one) =>
        one.bounds && containsPoint(one.bounds, middle) && size(one) <= size(best) ? one : best,
      root,
    );
    holder.children.push(node);
    if (node.drawn === 'box') holders.push(node);
  }
}
