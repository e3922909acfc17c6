import { Progress } from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { type Backend, Lease } from '../backend.ts';
import type { Outputs } from '../outputs.ts';
import type { Seat } from '../seat.ts';
import type { WaylandClient } from '../transport/client.ts';
import { WlrootsDevices } from './devices.ts';
import { wlClipboard } from './programs.ts';
import { Sway } from './sway.ts';

/** In which applications notice that there is a keyboard and a pointer at all. */
const NEW_DEVICE_MS = 300;

/** A compositor that lets any client make a keyboard and a pointer. Only sway also says where its windows are. */
export function wlrootsBackend(
  env: NodeJS.ProcessEnv,
  client: WaylandClient,
  outputs: Outputs,
  seat: Seat,
): Backend {
  const lease = new Lease((signal) =>
    Progress.run({ signal }, async (progress) => {
      const wasEquipped = seat.isEquipped;
      const devices = new WlrootsDevices(client, outputs, seat.id, env);
      if (!wasEquipped) await progress.sleep(NEW_DEVICE_MS);
      return devices;
    }),
  );
  const backend: Backend = {
    name: "wlroots' virtual devices",
    lacks: "overlays, window commands, and windows' places, so an element is pressed by its own action",
    needs: ['grim', 'wl-copy'],
    devices: (progress) => lease.get(progress),
    clipboard: wlClipboard(env),
    close: () => lease.close(),
  };
  if (!env.SWAYSOCK || !existsSync(env.SWAYSOCK)) return backend;
  const sway = new Sway(env.SWAYSOCK, outputs);
  return {
    ...backend,
    name: 'sway',
    lacks: 'overlays',
    listWindows: () => sway.list(),
    command: async (window, command) => sway.command(window, command),
    place: (window, frame) => sway.place(window, frame),
    close() {
      lease.close();
      sway.close();
    },
  };
}
