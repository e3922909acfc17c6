import type { NativeWindow } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { processNameOf } from '../host/processes.ts';
import type { Application } from './application.ts';
import { readWindows } from './windows.ts';

const PROXY = 'xdg-dbus-proxy';
/** A list of the applications waits no longer than this for one of them. */
const ANSWER_MS = 1000;

/**
 * Flatpak puts a proxy between an application and the bus, which then names the proxy's process. The application's
 * own is the one behind its window. Until it has one, as under Wayland, it at least gets its own name.
 */
export async function seeThroughProxies(
  applications: readonly Application[],
  natives: () => NativeWindow[],
  progress: Progress,
): Promise<void> {
  const unclaimed = (): NativeWindow[] =>
    natives().filter(({ pid }) => pid > 0 && !applications.some(({ owner }) => owner.pid === pid));
  for (const application of applications) {
    const { owner, busPid, busProcess, silenceMs } = application;
    if (owner.pid !== busPid || busProcess !== PROXY || silenceMs > ANSWER_MS) continue;
    const windows = await progress
      .within({ timeoutMs: ANSWER_MS }, (limited) =>
        application.use(limited, (caller) => readWindows(caller, unclaimed)),
      )
      .catch(() => []);
    const pid = windows.find(({ native }) => native)?.native?.pid;
    Object.assign(
      owner,
      pid ? { pid, processName: processNameOf(pid) } : { processName: owner.applicationName },
    );
  }
}
