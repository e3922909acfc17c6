import { AutomationError, type Progress } from '@terminator-kit/core';
import { DriverHost } from './host.ts';
import { serveCalls } from './serve.ts';

/** The system holds up all input until a hook has answered, so the child never waits longer than this for anything else. */
const PUMP_MS = 5;

/** A source of events that calls back only on a thread that is waiting for it. */
export interface Listener {
  /** Waits that long at most. */
  pump(ms: number): void;
  close(): void;
}

interface ListenerCalls<Event> {
  start(setting: string): void;
  take(): { event: Event; at: bigint }[];
}

/** The child's side. `open` is given the host's setting, and where to put each event. */
export function serveListener<Event>(
  open: (setting: string, emit: (event: Event) => void) => Listener,
): void {
  const queue: ReturnType<ListenerCalls<Event>['take']> = [];
  let listener: Listener | undefined;
  const pump = (): void => {
    listener?.pump(PUMP_MS);
    setImmediate(pump);
  };
  serveCalls<ListenerCalls<Event>>(() => ({
    calls: {
      start(setting) {
        listener = open(setting, (event) => queue.push({ event, at: process.hrtime.bigint() }));
        setImmediate(pump);
      },
      take() {
        if (!listener)
          throw new AutomationError('PlatformError', 'The process that watches the input has ended');
        return queue.splice(0);
      },
    },
    close: () => listener?.close(),
  }));
}

/** Starts a child that does nothing but listen. Its events come with their ages, since both read one clock. */
export async function startListener<Event>(
  options: ConstructorParameters<typeof DriverHost>[0],
  setting: string,
  progress: Progress,
): Promise<{ take(progress: Progress): Promise<(Event & { ageMs: number })[]>; close(): Promise<void> }> {
  const host = new DriverHost<ListenerCalls<Event>>(options);
  await host.act(0, 'start', [setting], progress).catch(async (error: unknown) => {
    await host.close();
    throw error;
  });
  return {
    async take(taking) {
      const taken = await host.read(0, 'take', [], taking);
      const now = process.hrtime.bigint();
      return taken.map(({ event, at }) => ({ ...event, ageMs: Number(now - at) / 1e6 }));
    },
    close: () => host.close(),
  };
}
