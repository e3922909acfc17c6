import { type Driver, parseKeys, type WindowPort } from '@terminator-kit/accessibility';
import { type Progress, Scope } from '@terminator-kit/core';
import { Registry } from './atspi/registry.ts';
import { AtspiTree } from './atspi/tree.ts';
import { originOf, ownerOf } from './host/processes.ts';
import { createLauncher } from './launch/launcher.ts';
import { findAccessibilityBus, openSession } from './session/open-session.ts';
import type { SessionOptions } from './session/session.ts';
import { accessibilityHint, mayShowTree } from './toolkits/treeless.ts';
import { openX11 } from './x11/open-x11.ts';

/** No bus keeps the process alive, so without a timer it would end while it waits for one. */
const JOIN_MS = 60_000;

export async function openLinuxDriver(options: SessionOptions, progress: Progress): Promise<Driver> {
  const opened = new Scope();
  try {
    const session = await openSession(options, progress);
    opened.defer(() => session.close());
    const x11 = session.wayland ? undefined : await openX11(session, progress);
    opened.defer(() => x11?.close());
    const registry = await progress.within(
      { timeoutMs: JOIN_MS, what: 'Joining the accessibility bus' },
      (joining) =>
        Registry.connect(
          session.accessibilityBusAddress,
          (part) => findAccessibilityBus(session.env, part),
          joining,
        ),
    );
    opened.defer(() => registry.close());
    const { natives, primary, ...display } =
      x11 ??
      (await progress.within({ timeoutMs: JOIN_MS, what: 'Joining the Wayland desktop' }, async (joining) =>
        (await import('./wayland/open-wayland.ts')).openWayland(session.env, registry, joining),
      ));
    if (!x11) opened.defer(() => display.close());
    if (!session.private) spareOpenDialogs(registry, display.windows, opened);
    return {
      ...display,
      tree: new AtspiTree(registry, natives ?? (() => display.windows.list()), primary),
      launcher: createLauncher(session),
      private: session.private,
      wayland: session.wayland,
      displayName:
        session.env.DISPLAY?.replace(/^unix:/, ':').replace(/\.\d+$/, '') ?? session.env.WAYLAND_DISPLAY,
      ownerOf,
      // GTK takes no typed folder while it shows the recent files, so it is sent home first.
      pathKeys: parseKeys('{Alt}{Home}{Ctrl}l'),
      originOf,
      mayShowTree: (pid) => registry.byPid(pid).length > 0 || mayShowTree(pid),
      accessibilityHint,
      close: () => opened.close(),
    };
  } catch (error) {
    await opened.close();
    throw error;
  }
}

/** GTK 3 deadlocks, with whatever is unsaved, if the connection whose action opened a dialog closes under it. */
function spareOpenDialogs(registry: Registry, windows: WindowPort, opened: Scope): void {
  const spare = (): void => {
    process.off('exit', spare);
    try {
      for (const { pid } of windows.list().filter(({ modal }) => modal))
        for (const application of registry.byPid(pid)) application.leaveActionsOpen();
    } catch {
      // The display has gone, and its dialogs with it.
    }
  };
  process.on('exit', spare);
  opened.defer(spare);
}
