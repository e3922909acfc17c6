import type { Row } from '../rows.ts';
import { chromium } from './programs.ts';
import { race, sameResult } from './race.ts';
import { PAGE_ROWS, raceWalk, waitForText } from './reads.ts';
import { raceClick } from './clicks.ts';
import type { Measured, Stage } from './stage.ts';

export function benchmarkPage(stage: Stage): Promise<Row[]> {
  return stage.withApplication(chromium(PAGE_ROWS), async (pid) => {
    await waitForText(stage, pid, `Ship ${PAGE_ROWS}`);
    return [
      await raceWalk(stage, pid, 'a Chromium page', 8, 3),
      await raceFind(stage, pid),
      await raceClick(stage, pid, 'that page', 'Ship 2', 'Open!'),
    ];
  });
}

function raceFind(stage: Stage, pid: number): Promise<Row> {
  const name = `Ship ${PAGE_ROWS / 2}`;
  const selector = `role:Button && name:"${name}"`;
  const ours = async (): Promise<Measured<string>> => {
    const found = await stage.call<{ element: { name: string } }>('validate_element', { pid, selector });
    return { ...found, result: found.result.element.name };
  };
  return race({
    work: 'Find one button on that page',
    peerName: 'pyatspi',
    times: 15,
    rounds: 3,
    ours,
    peer: () => stage.pyatspi({ work: 'find', pid, name }),
    check: sameResult,
  });
}
