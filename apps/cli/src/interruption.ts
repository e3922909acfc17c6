const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npm passes on a Ctrl+C that the terminal has already delivered, so a quick repeat is the same request. */
const REPEAT_MS = 500;

/** Calls `first` for the first signal, and `again` when a person insists. Gives the undo. */
export function onInterrupts(first: (signal: NodeJS.Signals) => void, again: () => void): () => void {
  let firstAt: number | undefined;
  const onSignal = (signal: NodeJS.Signals): void => {
    if (firstAt === undefined) {
      firstAt = performance.now();
      first(signal);
    } else if (signal !== 'SIGHUP' && performance.now() - firstAt > REPEAT_MS) again();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  return () => SIGNALS.forEach((name) => process.off(name, onSignal));
}

/** The first signal asks `work` to stop and clean up; a later one exits at once. */
export async function untilInterrupted<T>(
  work: (signal: AbortSignal) => Promise<T>,
  exitCode = 1,
): Promise<T> {
  const stop = new AbortController();
  const release = onInterrupts(
    () => stop.abort(),
    () => process.exit(exitCode),
  );
  return work(stop.signal).finally(release);
}
