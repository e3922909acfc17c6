import { isShowing, type NativeWindow } from '@terminator-kit/accessibility';
import { AutomationError, describeError, hasCode, type Progress } from '@terminator-kit/core';
import { currentWindow, type Desktop, saveScreenshot, takePicture } from '@terminator-kit/desktop';
import type { SharedArguments } from '../ui/fields.ts';
import { coverWarnings } from './subject.ts';

/** Adds the paths of the screenshots that a call asked for. One that fails costs a warning, since the call's work is done. */
export async function addScreenshots(
  desktop: Desktop,
  subject: NativeWindow | undefined,
  data: Record<string, unknown>,
  args: SharedArguments,
  progress: Progress,
): Promise<void> {
  const warnings: string[] = [];
  const attempt = async (field: string, save: () => Promise<unknown>): Promise<void> => {
    try {
      data[field] = await save();
    } catch (error) {
      if (hasCode(error, 'Cancelled')) throw error;
      warnings.push(`No screenshot was saved: ${describeError(error)}`);
    }
  };
  if (args.include_window_screenshot) {
    await attempt('window_screenshot_path', async () => {
      const window = windowToShow(desktop, subject);
      warnings.push(...coverWarnings(desktop, window));
      const { pixels } = await takePicture(desktop, window.bounds, window, progress);
      return saveScreenshot(pixels, `${desktop.driver.ownerOf(window.pid).processName}_window`);
    });
  }
  if (args.include_monitor_screenshots) {
    await attempt('monitor_screenshot_paths', () =>
      Promise.all(
        desktop.driver.screen.monitors().map(async (monitor) => {
          const { pixels } = await takePicture(desktop, monitor, subject, progress);
          return saveScreenshot(pixels, `monitor_${monitor.name}`);
        }),
      ),
    );
  }
  if (warnings.length > 0)
    data.warnings = [...new Set([...((data.warnings as string[] | undefined) ?? []), ...warnings])];
}

/** An action may have closed its own window or menu, and its application's next one then stands in. */
function windowToShow(desktop: Desktop, subject: NativeWindow | undefined): NativeWindow {
  // Where the screen cannot be read at all, that is the cause to give.
  desktop.driver.screen.monitors();
  const standsIn = ({ popup, pid, active }: NativeWindow): boolean =>
    !popup && (subject ? pid === subject.pid : active);
  const window =
    (subject && !subject.popup ? currentWindow(desktop, subject.handle) : undefined) ??
    desktop.driver.windows.list().find(standsIn);
  if (window && isShowing(window)) return window;
  throw new AutomationError('WindowNotFound', 'The window is not on screen');
}
