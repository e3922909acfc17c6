import { type Home, type Mcp, startMcp } from '../../support/index.ts';

export type Values = Record<string, string>;

/** Ordinary work in a real application. It is done by calls, and also recorded and replayed. */
export interface Task {
  home(): Home;
  /** Makes the files that a round starts with, and gives all that differs from round to round. */
  prepare(round: number, home: Home): Values;
  perform(mcp: Mcp, values: Values): Promise<unknown>;
  /** Throws unless the files or the server show the task done. */
  judge(values: Values): unknown;
  /** Throws if anything was done that is no part of the task. */
  judgeUnfinished(values: Values): unknown;
  /** The least width and height that its window is given. */
  smallest: [number, number];
}

export const pick = <T>(round: number, ...choices: T[]): T => choices[round % choices.length];

export function expectStartOf(whole: unknown[], done: unknown[]): void {
  expect(done).toEqual(whole.slice(0, done.length));
}

/** Does a task by calls, on a display of its own, and judges it. */
export async function doTask(task: Task, round: number): Promise<void> {
  const home = task.home();
  const values = task.prepare(round, home);
  const mcp = await startMcp({ env: home.env });
  try {
    await task.perform(mcp, values);
    await task.judge(values);
  } finally {
    await mcp.close();
  }
}
