import { type Display, displayForSlots, type ServerFlags } from '@terminator-kit/fleet';
import { runWorker } from '@terminator-kit/fleet/worker';
import { onInterrupts } from '../interruption.ts';

export async function serveQueue(flags: ServerFlags & { slots: number; display?: Display }): Promise<void> {
  const { slots } = flags;
  const display = displayForSlots(slots, flags.display);
  const say = (line: string): void => console.log(`${new Date().toISOString()} ${line}`);
  const [drain, stop] = [new AbortController(), new AbortController()];
  onInterrupts(
    () => {
      say('Draining: the runs under way will finish. Signal again to stop them.');
      drain.abort();
    },
    () => stop.abort(),
  );
  // The SDK's bundler uses deprecated parts of Node, which is nothing that a user can act on.
  process.noDeprecation = true;
  await runWorker(flags, { slots, display, say, drain: drain.signal, stop: stop.signal });
}
