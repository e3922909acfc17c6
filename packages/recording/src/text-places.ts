import {
  centerOf,
  containsPoint,
  gapBeside,
  type Point,
  type Rect,
  type UiNode,
} from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import {
  type AppView,
  type Desktop,
  type Element,
  locateAll,
  type Snapshot,
  viewOfSnapshots,
} from '@terminator-kit/desktop';
import {
  asRead,
  bestMatch,
  encodeCharacter,
  joinSelectors,
  matchAll,
  parseSelector,
  pixelNeeds,
  quoteName,
} from '@terminator-kit/selector';

/** A longer phrase is prose, which wraps elsewhere at another width. */
const LABEL_WORDS = 3;
/** A click this far from a text, in pixels, is still on it. */
const MARGIN = 4;

/** Without quotes it finds the words within a phrase. */
const partial = (text: string): string => `ocr:${text.replace(/[^\p{L}\p{N}\p{M}.-]/gu, encodeCharacter)}`;

interface TextPlace {
  name: string;
  selector: string;
  bounds: Rect;
  /** It is a field, and `caption` is the text that it is found by. */
  caption?: string;
}

/** Reads what a link needs of the pixels. Without an OCR engine it gives nothing. */
type Sight = (link: string) => Promise<AppView | undefined>;

export function liveSight(desktop: Desktop, { app }: Element, scope: string, progress: Progress): Sight {
  return (link) =>
    locateAll(
      desktop,
      { selectors: [joinSelectors(scope, link)], pid: app.owner.pid, timeoutMs: 0 },
      progress,
    ).then(
      ({ elements }) => elements[0]?.app,
      () => undefined,
    );
}

export function pastSight(
  desktop: Desktop,
  { app }: Element,
  snapshots: readonly Snapshot[],
  progress: Progress,
): Sight {
  return (link) =>
    viewOfSnapshots(
      desktop,
      app.owner,
      snapshots,
      pixelNeeds(parseSelector(link))?.parts ?? [],
      progress,
    ).catch(() => undefined);
}

/** Names what is drawn at a point of an element: a label, a word of a longer text, or a box by its caption. */
export async function textAt(
  look: Sight,
  hit: Element,
  scope: string,
  point: Point,
  known?: string,
): Promise<TextPlace | undefined> {
  const isAt = ({ bounds }: UiNode): boolean => bounds !== undefined && containsPoint(grown(bounds), point);
  const first = await look(`${partial(known ?? '.')} || role:Window || role:Menu || role:Text`);
  const phrase = first?.nodes.find((node) => node.drawn === 'phrase' && isAt(node));
  const words =
    phrase?.name
      .split(' ')
      .map(asRead)
      .filter((word) => /[\p{L}\p{N}]/u.test(word)) ?? [];
  const isProse = words.length > LABEL_WORDS || hit.node.editable === true;
  // The first read is remembered, so the second costs no OCR.
  const second = isProse && words.length > 0 ? await look(words.map(partial).join(' || ')) : undefined;
  const app = second ?? first;
  if (!app) return undefined;
  const here = (kind: UiNode['drawn']): UiNode | undefined =>
    app.nodes
      .filter((node) => node.drawn === kind && isAt(node))
      .sort((a, b) => distance(a, point) - distance(b, point))[0];
  const box = here('box');
  // What a field holds will be different next time.
  const field = box?.role === 'Edit' && !hit.node.editable && known === undefined ? box : undefined;
  const captions = app.nodes.filter(({ drawn, name }) => drawn === 'phrase' && /^\D*\p{L}\D*$/u.test(name));
  const named = (node: UiNode | undefined): TextPlace | undefined => {
    const link = node && linksTo(node, app.ancestorsOf(node)[0], captions).find((one) => finds(one, node));
    if (!link || !node.bounds) return undefined;
    const by = node === field ? captions.find((one) => link.endsWith(`:${ownLink(one)}`)) : undefined;
    const caption = by?.name.replace(/:$/, '');
    return { name: node.name, selector: joinSelectors(scope, link), bounds: node.bounds, caption };
  };
  const finds = (link: string, node: UiNode): boolean => {
    const selector = parseSelector(joinSelectors(scope, link));
    const matches = matchAll(selector, app.roots);
    return (matches.length === 1 || node.drawn === 'box') && bestMatch(selector, matches) === node;
  };
  const text = here('words') ?? here('phrase');
  const found = named(field) ?? named(text) ?? (text ? undefined : named(box));
  if (found || !text?.bounds) return found;
  const link = ownLink(text);
  const index = matchAll(parseSelector(joinSelectors(scope, link)), app.roots).indexOf(text);
  return index < 0
    ? undefined
    : { name: text.name, selector: joinSelectors(scope, link, `nth:${index}`), bounds: text.bounds };
}

function ownLink({ drawn, role, name }: UiNode): string {
  if (drawn === 'box') return `role:${role}`;
  const plain = name.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '') || name;
  return drawn === 'words' ? partial(plain) : `ocr:${quoteName(name.replace(/:$/, ''))}`;
}

/** The simplest first. */
function linksTo(node: UiNode, parent: UiNode | undefined, captions: readonly UiNode[]): string[] {
  const own = ownLink(node);
  const beside = captions
    .filter((caption) => caption !== node && caption !== parent)
    .sort((a, b) => distance(a, middleOf(node)) - distance(b, middleOf(node)));
  const left = beside.find(
    ({ bounds }) => bounds && node.bounds && gapBeside(bounds, 'leftof', node.bounds) !== undefined,
  );
  return [
    ...(node.drawn === 'box' ? [] : [own]),
    ...(node.drawn === 'words' ? [`role:Document >> ${own}`] : []),
    ...(left ? [`${own} && rightof:${ownLink(left)}`] : []),
    ...(node.drawn === 'words' && parent ? [`${ownLink(parent)} >> ${own}`] : []),
    ...(node.drawn === 'box'
      ? beside.slice(0, 2).map((caption) => `${own} && below:${ownLink(caption)}`)
      : []),
  ];
}

function middleOf({ bounds }: UiNode): Point {
  return bounds ? centerOf(bounds) : { x: Infinity, y: Infinity };
}

function distance(node: UiNode, { x, y }: Point): number {
  const middle = middleOf(node);
  return Math.hypot(middle.x - x, middle.y - y);
}

function grown({ x, y, width, height }: Rect): Rect {
  return { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
}
