import type { Overlay, OverlayLabel, OverlayPort, Rect } from '@terminator-kit/accessibility';
import { hasCode, headOf } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';

export const INSPECT_MODES = [
  'index',
  'rectangles',
  'role',
  'index_role',
  'name',
  'index_name',
  'full',
] as const;

export type InspectMode = (typeof INSPECT_MODES)[number];

export interface InspectItem {
  index: number;
  role: string;
  name: string;
  bounds: Rect;
}

/** Colours are 0xBBGGRR, as Windows has them. */
export interface HighlightStyle {
  color?: number;
  durationMs?: number;
  text?: string;
  textPosition?: OverlayLabel['position'];
  fontSize?: number;
  fontBold?: boolean;
  fontColor?: number;
}

interface Highlight extends Overlay {
  id: string;
}

const INSPECT_COLOR = 0x00e060;
const INSPECT_NAME_LENGTH = 24;
const LOW_BOX_HEIGHT = 20;
/** More boxes than this cover each other, and only slow the drawing. */
const MAX_INSPECT_ITEMS = 3000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const fromBgr = (color: number): number => ((color & 0xff) << 16) | (color & 0xff00) | ((color >> 16) & 0xff);

/** What one desktop has drawn over the screen for a person to see. */
export class Annotations {
  readonly #port: OverlayPort;
  readonly #highlights = new Map<string, Highlight>();
  #inspector: Overlay | undefined;
  #highlightCount = 0;

  constructor(port: OverlayPort) {
    this.#port = port;
  }

  /** Returns at once; the border goes when its time is up, or with this process. */
  highlight(bounds: Rect, style: HighlightStyle = {}): Highlight {
    const {
      color = 0x0000ff,
      durationMs = 1000,
      text,
      textPosition = 'Top',
      fontSize = 14,
      fontBold = false,
      fontColor = 0,
    } = style;
    const label = text
      ? { text, position: textPosition, size: fontSize, bold: fontBold, color: fromBgr(fontColor) }
      : undefined;
    const overlay = this.#port.showBoxes([{ bounds, color: fromBgr(color), label }]);
    const id = `highlight-${++this.#highlightCount}`;
    const close = (): void => {
      clearTimeout(timer);
      this.#highlights.delete(id);
      overlay.close();
    };
    const timer = setTimeout(close, Math.min(durationMs, LONGEST_TIMER_MS)).unref();
    this.#highlights.set(id, { id, close });
    return { id, close };
  }

  /** Removes one highlight, or all, and gives how many were showing. */
  stopHighlighting(id?: string): number {
    const stopped = [...this.#highlights.values()].filter(
      (highlight) => id === undefined || highlight.id === id,
    );
    for (const highlight of stopped) highlight.close();
    return stopped.length;
  }

  /** Boxes and labels the items of a tree, in place of the last such overlay. */
  showInspect(items: readonly InspectItem[], mode: InspectMode = 'index'): void {
    this.hideInspect();
    const style = { size: 11, bold: true, color: 0 };
    // Inside a low box the label would cover all that it marks.
    const positionIn = ({ height }: Rect): OverlayLabel['position'] =>
      height < LOW_BOX_HEIGHT ? 'TopLeft' : 'Inside';
    this.#inspector = this.#port.showBoxes(
      items.slice(0, MAX_INSPECT_ITEMS).map((item) => ({
        bounds: item.bounds,
        color: INSPECT_COLOR,
        label: { ...style, position: positionIn(item.bounds), text: inspectLabel(item, mode) },
      })),
    );
  }

  /** Gives whether there was one to hide. */
  hideInspect(): boolean {
    const shown = this.#inspector;
    this.#inspector = undefined;
    shown?.close();
    return shown !== undefined;
  }

  /** Names an action on screen while it runs. The action goes ahead where nothing can be drawn. */
  async announce<T>(text: string, action: () => Promise<T>): Promise<T> {
    let banner: Overlay | undefined;
    try {
      banner = this.#port.showBanner(text);
    } catch (error) {
      if (!hasCode(error, 'UnsupportedOperation', 'MissingDependency')) throw error;
    }
    try {
      return await action();
    } finally {
      banner?.close();
    }
  }

  close(): void {
    this.stopHighlighting();
    this.hideInspect();
  }
}

const byDesktop = new WeakMap<Desktop, Annotations>();

export function annotationsOf(desktop: Desktop): Annotations {
  const known = byDesktop.get(desktop);
  if (known) return known;
  const annotations = new Annotations(desktop.driver.overlays);
  byDesktop.set(desktop, annotations);
  desktop.lifetime.defer(() => annotations.close());
  return annotations;
}

/** On by default where a person may be watching. */
export function wantsActionOverlay(env: NodeJS.ProcessEnv, isPrivateDisplay: boolean): boolean {
  const setting = env.TERMINATOR_ACTION_OVERLAY?.trim();
  return setting ? !/^(0|false|off)$/i.test(setting) : !isPrivateDisplay;
}

function inspectLabel({ index, role, name }: InspectItem, mode: InspectMode): string {
  const shortName = headOf(name, INSPECT_NAME_LENGTH);
  const parts = { index, role, name: shortName };
  return Object.entries(parts)
    .filter(([part, value]) => value !== '' && (mode === 'full' || mode.split('_').includes(part)))
    .map(([, value]) => value)
    .join(':');
}
