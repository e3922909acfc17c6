import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { growthRow, median, type Row } from '../rows.ts';
import { calc, chromium, orderRow } from './programs.ts';
import { PAGE_ROWS, readWindow, waitForText } from './reads.ts';
import { onStage, type Stage } from './stage.ts';

const CALLS = 5000;
const WARM_UP_CALLS = 1000;
const SHEET_ROWS = 100;
const FLAT = 1.15;

function megabytes({ serverPid }: Stage, field: 'VmHWM' | 'VmRSS'): number {
  const status = readFileSync(`/proc/${serverPid}/status`, 'utf8');
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
}

function costOfPage(rows: number): Promise<{ nodes: number; ms: number; MB: number }> {
  return onStage((stage) =>
    stage.withApplication(chromium(rows), async (pid) => {
      await waitForText(stage, pid, `Ship ${rows}`);
      const reads = [];
      for (let round = 0; round < 5; round++) reads.push(await readWindow(stage, pid));
      const ms = median(reads.map((read) => read.ms));
      return { nodes: reads[0]?.result ?? 0, ms, MB: megabytes(stage, 'VmHWM') };
    }),
  );
}

function memoryOverCalls(stage: Stage): Promise<Row> {
  return stage.withApplication('galculator', async (pid) => {
    const click = (name: string): [string, object] => [
      'click_element',
      { selector: `role:Button && name:"${name}"` },
    ];
    const calls: [string, object][] = [
      click('7'),
      ['get_window_tree', {}],
      ['find_elements', { selector: 'role:Button' }],
      click('C'),
      ['validate_element', { selector: 'name:absent', timeout_ms: 0 }],
    ];
    /** The least of many samples, which is what stays after a collection. */
    const lowestOver = async (count: number): Promise<number> => {
      let lowest = Infinity;
      for (let done = 0; done < count; done += calls.length) {
        for (const [tool, args] of calls) await stage.call(tool, { pid, ...args });
        lowest = Math.min(lowest, megabytes(stage, 'VmRSS'));
      }
      return lowest;
    };
    await lowestOver(WARM_UP_CALLS);
    const first = await lowestOver(CALLS / 5);
    await lowestOver((CALLS * 3) / 5);
    const last = await lowestOver(CALLS / 5);
    const work = `Server memory in the last fifth of ${CALLS} desktop calls`;
    const met = last <= first * FLAT;
    return { work, ours: last, peer: first, peerName: 'the first fifth', unit: 'MB', target: 'flat', met };
  });
}

export async function benchmarkDesktopGrowth(): Promise<Row[]> {
  const [usual, large] = [await costOfPage(PAGE_ROWS), await costOfPage(PAGE_ROWS * 10)];
  const [work, beside] = [`Read a page of ${large.nodes} nodes`, `${usual.nodes} nodes`];
  return [
    growthRow(work, beside, 'ms', [usual.ms, large.ms]),
    growthRow(`${work}: peak memory`, beside, 'MB', [usual.MB, large.MB]),
    await onStage(memoryOverCalls),
  ];
}

/** All of a sheet, by as many calls as `read_table` asks for. */
function costOfSheet(rows: number): Promise<{ ms: number; MB: number }> {
  return onStage((stage) =>
    stage.withApplication(calc(rows), async (pid) => {
      await waitForText(stage, pid, 'Order 20');
      const read: string[][] = [];
      let [range, ms]: [string | undefined, number] = [undefined, 0];
      do {
        const args: Record<string, unknown> = { pid, selector: 'role:Table', range, timeout_ms: 60_000 };
        const page = await stage.call<{ rows: string[][]; next_range?: string }>('read_table', args);
        read.push(...page.result.rows);
        [range, ms] = [page.result.next_range, ms + page.ms];
      } while (range);
      deepStrictEqual(
        read,
        Array.from({ length: rows }, (_, at) => orderRow(at + 1)),
      );
      return { ms, MB: megabytes(stage, 'VmHWM') };
    }),
  );
}

export async function benchmarkTableGrowth(): Promise<Row[]> {
  const [usual, large] = [await costOfSheet(SHEET_ROWS), await costOfSheet(SHEET_ROWS * 10)];
  const [work, beside] = [`read_table on a sheet of ${SHEET_ROWS * 10} rows`, `${SHEET_ROWS} rows`];
  return [
    growthRow(work, beside, 'ms', [usual.ms, large.ms]),
    growthRow(`${work}: peak memory`, beside, 'MB', [usual.MB, large.MB]),
  ];
}
