/** One line of the benchmark table: our figure beside a peer's, both measured in the same run. */
export interface Row {
  work: string;
  ours: number;
  peer: number;
  peerName: string;
  unit: 'ms' | 'MB';
  target: string;
  met: boolean;
  note?: string;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** Ten times the work may cost this many times as much, which leaves room for noise. */
const LINEAR = 12;

/** The cost of ten times the usual work, beside that of the usual. */
export function growthRow(
  work: string,
  usualName: string,
  unit: Row['unit'],
  [usual, large]: [number, number],
): Row {
  return {
    work,
    ours: large,
    peer: usual,
    peerName: usualName,
    unit,
    target: 'linear',
    met: large <= usual * LINEAR,
  };
}

/** Milliseconds that `work` takes. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * The median milliseconds of each side. The sides take turns, so a change in the machine's load
 * falls on all of them. Each side returns its own time, which lets a peer leave out its start-up.
 */
export async function sideBySide<Side extends string>(
  rounds: number,
  sides: Record<Side, () => Promise<number>>,
): Promise<Record<Side, number>> {
  const names = Object.keys(sides) as Side[];
  const times = new Map<Side, number[]>(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const name of names) times.get(name)?.push(await sides[name]());
  }
  const medians = names.map((name) => [name, median(times.get(name) ?? [])]);
  return Object.fromEntries(medians) as Record<Side, number>;
}

/** Code that gives a Node's own peak memory in kilobytes. `maxRSS` would count its parent's size at the fork. */
export const PEAK_KB = `/VmHWM:\\s*(\\d+)/.exec(process.getBuiltinModule('fs').readFileSync('/proc/self/status', 'utf8'))[1]`;
