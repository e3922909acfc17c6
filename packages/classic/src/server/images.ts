import type { Monitor as NativeMonitor, Pixels, Rect } from '@terminator-kit/accessibility';
import { AutomationError, type ToolArguments } from '@terminator-kit/core';
import {
  encodePng,
  fittedSize,
  fitWithin,
  monitorOf,
  ocrText,
  recognizeFile,
  recognizePixels,
  takePicture,
} from '@terminator-kit/desktop';
import { resolve } from 'node:path';
import type { Desktop } from '../api.ts';
import type { Monitor, ScreenshotResult } from '../data.ts';
import type { Context, Served } from './context.ts';
import type { RemoteElement } from './remote.ts';

const RESIZED_PIXELS = 1920;
const WAIT_MS = 10_000;

export function toMonitor({ primary, ...monitor }: NativeMonitor): Monitor {
  return { ...monitor, isPrimary: primary };
}

/** The tool finds the target and brings it into view. Its own picture is lossy, so the area is taken again. */
export async function captureTarget(
  context: Context,
  args: ToolArguments,
  element?: RemoteElement,
): Promise<ScreenshotResult> {
  const reply = await context.tool<{ screen_area: Rect }>(
    'capture_screenshot',
    { ...args, max_dimension: 1 },
    element,
  );
  return captureArea(context, reply.screen_area);
}

async function captureArea(context: Context, area: Rect): Promise<ScreenshotResult> {
  const desktop = await context.desktop();
  const { width, height, data } = (await takePicture(desktop, area, undefined, context.progress)).pixels;
  return { width, height, imageData: data, monitor: toMonitor(monitorOf(desktop, area)) };
}

async function listMonitors(context: Context): Promise<Monitor[]> {
  return (await context.desktop()).driver.screen.monitors().map(toMonitor);
}

async function monitorWith(context: Context, key: 'id' | 'name', wanted: string): Promise<Monitor> {
  const monitors = await listMonitors(context);
  const found = monitors.find((monitor) => monitor[key] === String(wanted));
  if (found) return found;
  throw new AutomationError(
    'NotFound',
    `No monitor has the ${key} "${wanted}". There are: ${monitors.map((monitor) => monitor[key]).join(', ')}`,
  );
}

function pixelsOf(screenshot: ScreenshotResult | undefined): Pixels {
  const { width = 0, height = 0, imageData = [] } = screenshot ?? {};
  if (width > 0 && imageData.length === 4 * width * height)
    return { width, height, data: Uint8Array.from(imageData) };
  throw new AutomationError(
    'InvalidArgument',
    'Expected a screenshot: width, height, and four bytes a pixel in imageData',
  );
}

export const imageMethods = {
  listMonitors,
  getPrimaryMonitor: async (context) => toMonitor(monitorOf(await context.desktop())),
  async getActiveMonitor(context) {
    const desktop = await context.desktop();
    return toMonitor(monitorOf(desktop, desktop.driver.windows.list().find(({ active }) => active)?.bounds));
  },
  getMonitorById: (context, id) => monitorWith(context, 'id', id),
  getMonitorByName: (context, name) => monitorWith(context, 'name', name),
  captureMonitor: async (context, monitor) =>
    captureArea(context, await monitorWith(context, 'id', monitor?.id)),
  captureAllMonitors: async (context) =>
    Promise.all(
      (await listMonitors(context)).map(async (monitor) => ({
        monitor,
        screenshot: await captureArea(context, monitor),
      })),
    ),

  captureWindowByProcess: (context, process) => captureTarget(context, { process }),
  captureScreenshot: (context, process, selector, entire_monitor, timeout_ms = WAIT_MS) =>
    captureTarget(context, { process, selector, entire_monitor, timeout_ms }),
  screenshotToPng: (_, screenshot) => encodePng(pixelsOf(screenshot)),
  screenshotToPngResized: (_, screenshot, most = RESIZED_PIXELS) =>
    encodePng(fitWithin(pixelsOf(screenshot), most)),
  screenshotToBase64Png: (_, screenshot) => encodePng(pixelsOf(screenshot)).toString('base64'),
  screenshotToBase64PngResized: (_, screenshot, most = RESIZED_PIXELS) =>
    encodePng(fitWithin(pixelsOf(screenshot), most)).toString('base64'),
  screenshotResizedDimensions: (_, screenshot, most) => fittedSize(pixelsOf(screenshot), most),

  async ocrImagePath(context, path) {
    context.refuseInSandbox('ocrImagePath');
    return ocrText(await recognizeFile(resolve(context.call.directory ?? '.', path), context.progress));
  },
  ocrScreenshot: async (context, screenshot) =>
    ocrText(await recognizePixels(pixelsOf(screenshot), context.progress)),
} satisfies Partial<Served<Desktop>>;
