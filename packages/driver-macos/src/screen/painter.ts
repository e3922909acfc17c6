import {
  bannerPatch,
  boxPatches,
  type OverlayBox,
  type Patch,
  type Rect,
  type RenderText,
} from '@terminator-kit/accessibility';
import type { Ref, Size } from '../native/c-types.ts';
import type { System } from '../native/system.ts';
import { createString } from '../native/values.ts';
import { Level } from '../windows/window-server.ts';
import { currentScale, type Display, listDisplays } from './displays.ts';
import { flipped, toPoints } from './scale.ts';
import {
  NSApplicationActivationPolicy,
  NSBackingStoreType,
  NSWindowAnimationBehavior,
  NSWindowCollectionBehavior,
  NSWindowStyleMask,
} from '../native/enums.ts';

const LABEL_PADDING = 6;
/** Long enough for AppKit to hand its changes to the window server. */
const COMMIT_S = 0.01;

export type Drawing = { boxes: readonly OverlayBox[] } | { banner: string };

export interface PainterCalls {
  /** Replaces whatever is showing. */
  paint(drawings: readonly Drawing[]): void;
}

type TextLayer = Size & { layer: Ref | null };

/** AppKit's windows belong to a main thread, and make their process an application, so they get a process. */
export function openPainter(system: System): { calls: PainterCalls; close(): void } {
  system.scoped(() =>
    system.send(
      system.send('NSApplication', 'sharedApplication'),
      'setActivationPolicy:',
      NSApplicationActivationPolicy.Accessory,
    ),
  );
  let windows: Ref[] = [];
  const paint = (drawings: readonly Drawing[]): void =>
    system.scoped(() => {
      system.send('CATransaction', 'setDisableActions:', true);
      const old = windows;
      windows = listDisplays(system).flatMap((display) => showOn(system, display, drawings) ?? []);
      for (const window of old) system.send(system.own(window), 'close');
      system.send('CATransaction', 'flush');
      system.turnRunLoop(COMMIT_S);
    });
  return { calls: { paint }, close: () => paint([]) };
}

/** A window cannot span displays, so each display gets its own. The caller releases it. */
function showOn(system: System, display: Display, drawings: readonly Drawing[]): Ref | undefined {
  const { frame, id } = display;
  const scale = currentScale(system);
  const render = textRenderer(system, display);
  const patches = drawings.flatMap((drawing): Patch<TextLayer>[] => {
    if ('banner' in drawing)
      return id === system.c.CGMainDisplayID() ? [bannerPatch(drawing.banner, frame, render)] : [];
    const boxes = drawing.boxes.map((box) => ({ ...box, bounds: toPoints(box.bounds, scale) }));
    return boxPatches(boxes, frame, render);
  });
  if (patches.length === 0) return undefined;
  const root = system.send('CALayer', 'layer');
  for (const { x, y, width, height, fill } of patches) {
    const layer = typeof fill === 'number' ? filled(system, 'CALayer', fill) : fill.layer;
    // Layers count upward from their window's bottom left.
    system.send(layer, 'setFrame:', {
      x: x - frame.x,
      y: frame.y + frame.height - y - height,
      width,
      height,
    });
    system.send(root, 'addSublayer:', layer);
  }
  return openWindow(system, frame, root);
}

function openWindow(system: System, frame: Rect, root: Ref | null): Ref | undefined {
  const init = 'initWithContentRect:styleMask:backing:defer:';
  const window = system.send(
    system.send('NSWindow', 'alloc'),
    init,
    flipped(system, frame),
    NSWindowStyleMask.Borderless,
    NSBackingStoreType.Buffered,
    false,
  );
  system.send(window, 'setReleasedWhenClosed:', false);
  system.send(window, 'setOpaque:', false);
  system.send(window, 'setBackgroundColor:', system.send('NSColor', 'clearColor'));
  system.send(window, 'setHasShadow:', false);
  system.send(window, 'setIgnoresMouseEvents:', true);
  system.send(window, 'setLevel:', Level.screenSaver);
  system.send(window, 'setAnimationBehavior:', NSWindowAnimationBehavior.None);
  system.send(
    window,
    'setCollectionBehavior:',
    Object.values(NSWindowCollectionBehavior).reduce((all, one) => all | one),
  );
  const view = system.send(window, 'contentView');
  // In this order, the view hosts our layer and draws nothing itself.
  system.send(view, 'setLayer:', root);
  system.send(view, 'setWantsLayer:', true);
  system.send(window, 'orderFrontRegardless');
  return window ?? undefined;
}

function textRenderer(system: System, { pixelsPerPoint }: Display): RenderText<TextLayer> {
  return ({ text, size, bold, color }, ground, maxWidth) => {
    const layer = filled(system, 'CATextLayer', ground);
    system.send(layer, 'setString:', createString(system, text.replace(/\s+/g, ' ')));
    system.send(
      layer,
      'setFont:',
      system.send('NSFont', bold ? 'boldSystemFontOfSize:' : 'systemFontOfSize:', size),
    );
    system.send(layer, 'setFontSize:', size);
    system.send(layer, 'setForegroundColor:', createColor(system, color));
    system.send(layer, 'setAlignmentMode:', system.c.kCAAlignmentCenter);
    system.send(layer, 'setContentsScale:', pixelsPerPoint);
    const { width, height } = system.send(layer, 'preferredFrameSize');
    return { layer, width: Math.min(maxWidth, Math.ceil(width) + LABEL_PADDING), height: Math.ceil(height) };
  };
}

function filled(system: System, className: string, color: number): Ref | null {
  const layer = system.send(className, 'layer');
  system.send(layer, 'setBackgroundColor:', createColor(system, color));
  return layer;
}

function createColor(system: System, rgb: number): Ref {
  const channel = (shift: number): number => ((rgb >> shift) & 0xff) / 0xff;
  return system.own(system.c.CGColorCreateSRGB(channel(16), channel(8), channel(0), 1));
}
