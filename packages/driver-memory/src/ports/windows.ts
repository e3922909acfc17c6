import type { NativeWindow, WindowPort } from '@terminator-kit/accessibility';
import { AutomationError, hasCode } from '@terminator-kit/core';
import type { Application } from '../model/application.ts';
import type { Display } from '../model/display.ts';
import type { MemoryWindow } from '../model/window.ts';

export function nativeWindow(window: MemoryWindow, display: Display): NativeWindow {
  const { handle, owner, root, bounds, minimized, maximized, spec } = window;
  return {
    handle,
    pid: owner.pid,
    title: root.name,
    className: owner.processName,
    bounds: { ...bounds },
    frame: { ...bounds },
    active: display.active === window,
    minimized,
    maximized,
    alwaysOnTop: false,
    modal: spec.modalFor !== undefined,
    popup: false,
    parentHandle: spec.modalFor?.handle,
  };
}

export function windowPort(display: Display, applications: ReadonlyMap<number, Application>): WindowPort {
  const find = (handle: number): [MemoryWindow, Application] | [] => {
    const window = display.windows.find((one) => one.handle === handle);
    const app = window && applications.get(window.owner.pid);
    return window && app ? [window, app] : [];
  };
  return {
    list: () => display.windows.map((window) => nativeWindow(window, display)),
    at(point) {
      const window = display.windowAt(point);
      return window && nativeWindow(window, display);
    },
    async command(handle, command, progress) {
      progress.throwIfEnded();
      const [window, app] = find(handle);
      if (!window || !app) throw new AutomationError('WindowNotFound', 'The window has closed');
      if (command === 'close') app.deliver(() => takeCloseRequest(app, window));
      else if (command === 'activate') display.raise(window);
      else if (command === 'minimize') window.minimized = true;
      else window.maximized = command === 'maximize';
    },
    async place(handle, frame, progress) {
      progress.throwIfEnded();
      const [window] = find(handle);
      if (!window) throw new AutomationError('WindowNotFound', 'The window has closed');
      window.place = { ...frame };
    },
    predatesInput(dialog) {
      const [window, app] = find(dialog);
      return window !== undefined && app !== undefined && window.openedAfter < app.received.length;
    },
    async drain(handle, progress) {
      const [, app] = find(handle);
      await app?.loop
        .ask(progress, () => undefined)
        .catch((error: unknown) => {
          if (!hasCode(error, 'WindowNotFound')) throw error;
        });
    },
  };
}

/** An application ends with its last window. */
function takeCloseRequest(app: Application, window: MemoryWindow): void {
  app.receive({ kind: 'close' }, window, window.root, () => {
    if (window.spec.onCloseRequest) return window.spec.onCloseRequest(window);
    app.close(window);
    if (app.windows.length === 0) app.exit();
  });
}
