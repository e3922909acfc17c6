import { Progress } from '@terminator-kit/core';
import type { Row } from '../rows.ts';
import { race, sameNodes } from './race.ts';
import type { Measured, Stage } from './stage.ts';

export const PAGE_ROWS = 1000;

/** How many times faster than pyatspi each is to be read. */
const APPLICATIONS = [
  { name: 'mousepad', times: 12 },
  { name: 'gtk4-widget-factory', times: 20 },
  { name: 'kcalc', times: 6 },
];

/** A whole window through MCP, as the lines of its tree. */
export async function readLines(stage: Stage, pid: number): Promise<Measured<string[]>> {
  const args = { pid, timeout_ms: 60_000, max_chars: 100_000_000 };
  const read = await stage.call<{ ui_tree: string }>('get_window_tree', args);
  return { ...read, result: read.result.ui_tree.split('\n') };
}

/** The same as its number of nodes. */
export async function readWindow(stage: Stage, pid: number): Promise<Measured<number>> {
  const read = await readLines(stage, pid);
  return { ...read, result: read.result.length };
}

/** A program builds its tree some time after it has drawn its window. */
export async function waitForText(stage: Stage, pid: number, text: string): Promise<void> {
  await Progress.run({ timeoutMs: 300_000, what: `Waiting for "${text}"` }, (progress) =>
    progress.poll(500, async () => (await readLines(stage, pid)).result.some((line) => line.includes(text))),
  );
}

export function raceWalk(
  stage: Stage,
  pid: number,
  name: string,
  times: number,
  rounds?: number,
): Promise<Row> {
  return race({
    work: `Read ${name}`,
    peerName: 'pyatspi',
    times,
    rounds,
    ours: () => readWindow(stage, pid),
    peer: () => stage.pyatspi({ work: 'walk', pid }),
    check: sameNodes,
  });
}

export async function benchmarkReads(stage: Stage): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name, times } of APPLICATIONS)
    rows.push(await stage.withApplication(name, (pid) => raceWalk(stage, pid, name, times, 21)));
  for (const { name } of APPLICATIONS) {
    rows.push(
      await race({
        work: `First read of a new ${name}`,
        peerName: 'pyatspi',
        times: 4,
        rounds: 3,
        ours: () => stage.withApplication(name, (pid) => readWindow(stage, pid)),
        peer: () => stage.withApplication(name, (pid) => stage.pyatspi({ work: 'walk', pid })),
        check: sameNodes,
      }),
    );
  }
  rows.push(
    await stage.withApplication('gtk3-widget-factory', (pid) =>
      race({
        work: 'Read gtk3-widget-factory',
        peerName: 'xa11y',
        times: 15,
        ours: () => readWindow(stage, pid),
        peer: () => stage.xa11y({ work: 'dump', pid }),
        check: sameNodes,
      }),
    ),
  );
  return rows;
}
