import type { Row } from '../rows.ts';
import { race, sameResult } from './race.ts';
import type { Measured, Stage } from './stage.ts';

const FIRST = '123456789';
const SECOND = '987654321';
const typing = (digits: string): string[][] => [...digits].map((key, at) => [key, digits.slice(0, at + 1)]);

/** Twenty keys that each change the display, with what it must then show. */
const PRESSES = [...typing(FIRST), ['C', '0'], ...typing(SECOND), ['+/-', `-${SECOND}`]];

interface Run {
  results: { result: { content: { effect?: string; element: { name: string } }[] } }[];
}

/** `effect` is a text that the diff must hold. */
export function raceClick(
  stage: Stage,
  pid: number,
  where: string,
  name: string,
  effect: string,
): Promise<Row> {
  const selector = `role:Button && name:"${name}"`;
  const ours = async (): Promise<Measured<string | number>> => {
    const clicked = await stage.call<{ ui_diff: string }>('click_element', { pid, selector });
    return { ...clicked, result: clicked.result.ui_diff };
  };
  return race({
    work: `A click with its diff on ${where}`,
    peerName: 'pyatspi',
    times: 10,
    rounds: 3,
    ours,
    peer: () => stage.pyatspi({ work: 'press', pid, name }),
    check(diff, nodes) {
      if (!String(diff).includes(effect)) throw new Error(`The diff lacks the click's effect: ${diff}`);
      return `the peer walks ${nodes} nodes twice`;
    },
  });
}

export async function benchmarkClicks(stage: Stage): Promise<Row[]> {
  const name = 'gtk4-widget-factory';
  return [
    await stage.withApplication(name, (pid) => raceClick(stage, pid, name, 'togglebutton', 'togglebutton')),
    await raceSum(stage),
  ];
}

function raceSum(stage: Stage): Promise<Row> {
  return stage.withApplication('galculator', (pid) => {
    const steps = [
      ...PRESSES.map(([key]) => ['click_element', `role:Button && name:"${key}"`]),
      ['validate_element', `role:Text && name:${SECOND}`],
    ].map(([tool_name, selector]) => ({ tool_name, arguments: { pid, selector } }));
    const clear = (): Promise<unknown> =>
      stage.call('click_element', { pid, selector: 'role:Button && name:"C"' });
    const ours = async (): Promise<Measured<string | undefined>> => {
      await clear();
      const stopCounting = stage.countCpu(pid);
      const { ms, result } = await stage.call<Run>('execute_sequence', { steps, max_chars: 1_000_000 });
      const spent = stopCounting();
      const replies = result.results.flatMap((step) => step.result.content);
      const unconfirmed = replies.filter(({ effect }) => effect && effect !== 'confirmed').length;
      if (unconfirmed > 0) throw new Error(`${unconfirmed} presses were not confirmed`);
      return { ms, spent, result: replies.at(-1)?.element.name };
    };
    return race({
      work: '20 confirmed clicks on galculator',
      peerName: 'xa11y',
      times: 3,
      rounds: 7,
      ours,
      peer: () => clear().then(() => stage.xa11y({ work: 'sum', pid, presses: PRESSES })),
      check: sameResult,
    });
  });
}
