import { AutomationError, Progress } from '@terminator-kit/core';
import { type Backend, Lease } from '../backend.ts';
import { CONSENT_COMMAND, hasConsent } from '../consent.ts';
import type { Outputs } from '../outputs.ts';
import { type Seat, XKBCOMMON } from '../seat.ts';
import { PIPEWIRE } from '../transport/pipewire.ts';
import { MutterDevices } from './devices.ts';
import { MutterSession } from './session.ts';
import { shortcutFor } from './shortcuts.ts';
import { Surveyor } from './surveyor.ts';

const START_MS = 15_000;
const MAX_WINDOWS = 24;
const ASK_FIRST = `GNOME would not ask the user before input and pictures, so they must allow them once, by running: ${CONSENT_COMMAND}`;

/** GNOME, through the interfaces that its own remote desktop uses. */
export function mutterBackend(env: NodeJS.ProcessEnv, outputs: Outputs, seat: Seat): Backend {
  const lease = new Lease((signal) =>
    Progress.run(
      { signal, timeoutMs: START_MS, what: "Starting mutter's remote desktop, which needs PipeWire," },
      async (progress) => {
        const screens = outputs.list();
        const session = await MutterSession.start(
          env,
          screens.map(({ name }) => name),
          progress,
        );
        const opened = new MutterDevices(session, screens, outputs, seat);
        await opened.equipSeat(progress).catch((error: unknown) => {
          opened.close();
          throw error;
        });
        return opened;
      },
    ),
  );
  const surveyor = new Surveyor(env);
  const devices = async (progress: Progress): Promise<MutterDevices> => {
    if (hasConsent(env)) return lease.get(progress);
    throw new AutomationError(
      'UnsupportedOperation',
      'Input and pictures have not been allowed on this Wayland desktop',
      { hint: ASK_FIRST },
    );
  };
  return {
    name: 'mutter',
    lacks: 'overlays, and moving or resizing windows',
    needs: [PIPEWIRE, XKBCOMMON, 'gsettings'],
    async tryOut(progress) {
      const session = await MutterSession.start(
        env,
        outputs.list().map(({ name }) => name),
        progress,
      );
      await Promise.all(session.streams.map(({ cast }) => cast.frame(progress))).finally(() =>
        session.close(),
      );
    },
    withheld: () => (hasConsent(env) ? undefined : ASK_FIRST),
    devices,
    clipboard: {
      read: async (progress) => (await devices(progress)).clipboard.read(progress),
      write: async (text, progress) => (await devices(progress)).clipboard.write(text, progress),
    },
    measure: async (key, width, progress) => surveyor.measure(key, width, await devices(progress), progress),
    async command(window, command, isActive, progress) {
      const hands = await devices(progress);
      const press = async (...actions: string[]): Promise<void> =>
        hands.type([await shortcutFor(actions, env, progress)], progress);
      // Forwards only swaps the last two windows, which is most often enough. Backwards visits them all.
      for (let step = 0; !(await isActive()); step++) {
        if (step > MAX_WINDOWS)
          throw new AutomationError('NoEffect', `Switching windows did not come to "${window.title}"`, {
            hint: 'It may be on another workspace.',
          });
        await press(step === 0 ? 'cycle-windows' : 'cycle-windows-backward');
      }
      if (command === 'activate' || (command === 'unmaximize' && !window.maximized)) return;
      await press(
        command,
        ...(command.endsWith('maximize') && window.maximized === (command === 'unmaximize')
          ? ['toggle-maximized']
          : []),
      );
    },
    close() {
      surveyor.close();
      lease.close();
    },
  };
}
