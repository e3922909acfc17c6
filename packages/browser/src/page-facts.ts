import { headOf, type Progress } from '@terminator-kit/core';
import type { Tab } from './protocols/link.ts';

export interface DomElement {
  tag: string;
  id: string;
  classes: string[];
  text: string;
  /** The part that shows, in physical screen pixels. */
  bounds: { x: number; y: number; width: number; height: number };
  /** The tag of what lies over its centre, and would get a click in its place. */
  coveredBy?: string;
}

export interface DomReading {
  url: string;
  title: string;
  elements: DomElement[];
  /** More elements show than were asked for. */
  truncated: boolean;
}

const SHOWN_TEXT_LENGTH = 200;
/** The page reads more than is shown, since only here can a cut keep clear of secrets. */
const READ_TEXT_LENGTH = 10_000;

/** Runs in the page. What a field holds is read, except a password. */
const READ_DOM = String.raw`(most, origin) => {
  const CONTROLS = 'a[href],button,input,select,textarea,summary,img,iframe,canvas,[role],[onclick],[tabindex],[contenteditable]';
  const scale = devicePixelRatio;
  origin ??= { x: (screenX + (outerWidth - innerWidth) / 2) * scale, y: (screenY + outerHeight - innerHeight) * scale };
  const within = (inner, outer) => !!inner && (inner === outer || within(inner.assignedSlot ?? inner.parentNode ?? inner.host, outer));
  const coverOf = (element, x, y) => {
    const hit = element.getRootNode().elementFromPoint(x, y);
    const isOwn = !hit || within(hit, element) || hit.closest('label')?.control === element;
    // An ancestor takes the clicks of a part that takes none, but the root is hit only through a dialog's backdrop or the like.
    return isOwn || (within(element, hit) && hit !== document.documentElement) ? undefined : hit.localName;
  };
  const elements = [];
  const pending = [document.documentElement];
  for (let element; elements.length <= most && (element = pending.pop()); ) {
    const children = [...(element.shadowRoot?.children ?? []), ...element.children];
    while (children.length > 0) pending.push(children.pop());
    const ownText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!ownText && !element.matches(CONTROLS)) continue;
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    // The middle of a link that wraps may lie between its lines.
    const box = [...element.getClientRects()].find((part) => part.width > 0 && part.bottom > 0) ?? element.getBoundingClientRect();
    const [left, top] = [Math.max(0, box.left), Math.max(0, box.top)];
    const [width, height] = [Math.min(innerWidth, box.right) - left, Math.min(innerHeight, box.bottom) - top];
    if (width < 1 || height < 1) continue;
    const shownValue = element.matches('input:not([type=password],[type=checkbox],[type=radio]),textarea,select') && element.value;
    const text = shownValue || element.innerText || ['aria-label', 'placeholder', 'alt', 'title'].map((name) => element.getAttribute(name)).find(Boolean) || '';
    elements.push({
      tag: element.localName,
      id: element.getAttribute('id') ?? '',
      classes: [...element.classList],
      text: text.trim().slice(0, ${READ_TEXT_LENGTH}),
      bounds: {
        x: Math.round(origin.x + left * scale), y: Math.round(origin.y + top * scale),
        width: Math.round(width * scale), height: Math.round(height * scale),
      },
      coveredBy: coverOf(element, left + width / 2, top + height / 2),
    });
  }
  return { url: location.href, title: document.title, elements: elements.slice(0, most), truncated: elements.length > most };
}`;

/** The controls and texts in view. `origin` is the page's corner on screen; without it the page estimates. */
export async function readDom(
  tab: Tab,
  most: number,
  origin: { x: number; y: number } | undefined,
  progress: Progress,
): Promise<DomReading> {
  const script = `(${READ_DOM})(${most}, ${JSON.stringify(origin ?? null)})`;
  const reading = await progress.race(tab.evaluate<DomReading>(script));
  for (const element of reading.elements)
    element.text = headOf(element.text.replace(/\s+/g, ' '), SHOWN_TEXT_LENGTH);
  return reading;
}

/** The tab's zoom, in percent. */
export async function readZoom(tab: Tab, progress: Progress): Promise<number> {
  const zoom = await progress.within({ timeoutMs: 5000, what: 'Reading the zoom' }, (part) =>
    part.race(tab.zoom()),
  );
  return Math.round(zoom * 100);
}
