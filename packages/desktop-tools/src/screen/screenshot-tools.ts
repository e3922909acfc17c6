import type { NativeWindow, Pixels, Rect } from '@terminator-kit/accessibility';
import { objectSchema, type ToolCall } from '@terminator-kit/core';
import {
  betweenActions,
  bringIntoView,
  type Desktop,
  type Element,
  encodeJpeg,
  fitWithin,
  type Found,
  HIDDEN,
  locate,
  monitorOf,
  nativeWindowOf,
  type Objection,
  ocrText,
  recognizeScreen,
  takePicture,
  visibleArea,
} from '@terminator-kit/desktop';
import { defineTool } from '../ui/context.ts';
import {
  AFTER_ACTION,
  rewriteShared,
  type SharedArguments,
  targetFields,
  windowFields,
} from '../ui/fields.ts';
import { elementFields, finishReply, type Reply } from '../ui/replies.ts';
import { toTarget } from '../ui/target.ts';
import { arrangeWindow } from '../ui/window-care.ts';
import { coverWarnings, nativeWindowNamed, present } from './subject.ts';

interface Subject {
  window?: NativeWindow;
  area?: Rect;
  found?: Found;
}

const sizeOf = ({ width, height }: Pixels, bytes: number): Reply => ({
  width,
  height,
  bytes,
  mb: Number((bytes / 2 ** 20).toFixed(2)),
});

const captureScreenshot = defineTool({
  name: 'capture_screenshot',
  aliases: ['capture_element_screenshot'],
  description:
    'Return a picture of an element, a window or its whole monitor. It works on applications that show no tree.',
  effect: 'read',
  input: objectSchema({
    ...targetFields,
    ...windowFields,
    entire_monitor: {
      type: 'boolean',
      default: false,
      description: 'The whole monitor that the target is on.',
    },
    max_dimension: {
      type: 'integer',
      minimum: 1,
      default: 1920,
      description: 'A larger picture is scaled down to this many pixels.',
    },
  }),
  listedArguments: ['selector', 'process', 'entire_monitor', 'max_dimension'],
  unusedArguments: AFTER_ACTION,
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    // Where the screen cannot be read, this refuses before any search.
    desktop.driver.screen.monitors();
    const { subject, picture } = await betweenActions(desktop, call.progress, async () => {
      const chosen = await findSubject(desktop, args, call);
      const area = args.entire_monitor || !chosen.area ? monitorOf(desktop, chosen.area) : chosen.area;
      return { subject: chosen, picture: await takePicture(desktop, area, chosen.window, call.progress) };
    });
    const { window, found } = subject;
    const fitted = fitWithin(picture.pixels, args.max_dimension);
    const jpeg = await encodeJpeg(fitted);
    const mode =
      args.entire_monitor || !window
        ? 'monitor'
        : found && found.node !== found.window.node
          ? 'element'
          : 'window';
    const warnings = window && mode !== 'monitor' ? coverWarnings(desktop, window) : [];
    const target = found
      ? (await elementFields(desktop, toTarget(args, call), found, call)).element
      : window
        ? { role: 'Window', name: window.title, process_id: window.pid }
        : { monitor: monitorOf(desktop).name };
    const data = {
      capture_mode: mode,
      target,
      screen_area: picture.area,
      image_format: 'jpeg',
      original_size: sizeOf(picture.pixels, picture.pixels.data.length),
      final_size: sizeOf(fitted, jpeg.length),
      resized: fitted !== picture.pixels,
      ...(warnings.length > 0 && { warnings }),
    };
    return {
      ...(await finishReply(desktop, found, data, args, call, window)),
      images: [{ mimeType: 'image/jpeg', data: jpeg }],
    };
  },
});

/** Gives nothing when no target is named and no window is in front. */
async function findSubject(desktop: Desktop, args: SharedArguments, call: ToolCall): Promise<Subject> {
  const namesElement = Boolean(args.selector?.trim() || args.window_selector?.trim() || args.index);
  const native = namesElement || args.maximize_target ? undefined : nativeWindowNamed(desktop, args, call);
  if (native) {
    const window = await present(desktop, native.handle, args, call);
    return { window, area: window.bounds };
  }
  if (!namesElement && !args.maximize_target && !args.process?.trim() && args.pid === undefined) return {};
  const subject: Subject = {};
  const check = async (element: Element): Promise<Objection | undefined> => {
    const before = nativeWindowOf(element.window);
    const arranged = await arrangeWindow(desktop, element.window, args, call.run, call.progress);
    subject.window = await present(desktop, before.handle, args, call);
    if (arranged || before.minimized) return { ...HIDDEN, prepared: true };
    subject.area =
      element.node === element.window.node
        ? subject.window.bounds
        : await visibleArea(desktop, element, call.progress);
    return subject.area
      ? undefined
      : { ...HIDDEN, prepared: await bringIntoView(desktop, element, call.progress) };
  };
  const found = await locate(desktop, toTarget(args, call), { check }, call.progress);
  return { ...subject, found };
}

const captureScreen = defineTool({
  name: 'capture_screen',
  unlisted: true,
  description: 'Read the text on the primary monitor by OCR.',
  effect: 'read',
  input: objectSchema({}),
  async run(_args, call) {
    const desktop = await call.desktop(call.progress);
    return {
      data: {
        text: ocrText(await recognizeScreen(desktop.driver.screen, monitorOf(desktop), call.progress)),
      },
    };
  },
});

export const screenshotTools = [captureScreenshot, captureScreen];
