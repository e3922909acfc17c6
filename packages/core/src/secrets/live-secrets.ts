import type { Secrets } from './secrets.ts';

/**
 * Code far from a run shortens text that the run masks later, when a piece would no longer be recognised. So
 * every cut asks the runs of this process where their secrets are. It learns nothing else of them.
 */
const live = new Set<{ secrets: Secrets }>();

/** Keeps cuts out of these secrets until the result is called. */
export function keepWhole(secrets: Secrets): () => void {
  const entry = { secrets };
  live.add(entry);
  return () => void live.delete(entry);
}

/** The secret that a cut at `at` would go through, or else that place. */
export function spanAt(text: string, at: number): { start: number; end: number } {
  const span = { start: at, end: at };
  for (const { secrets } of live) {
    const { start = at, end = at } = secrets.around(text, at) ?? {};
    [span.start, span.end] = [Math.min(span.start, start), Math.max(span.end, end)];
  }
  return span;
}

/** Whether a text holds a secret of any run in this process. */
export function holdsSecret(text: string): boolean {
  return [...live].some(({ secrets }) => secrets.areIn(text));
}
