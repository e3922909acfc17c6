import { median, type Row, sideBySide } from '../rows.ts';
import type { Spent } from './cpu.ts';
import type { Measured } from './stage.ts';

const ROUNDS = 7;

type Side<Result> = () => Promise<Measured<Result>>;

export interface Contest<Result> {
  work: string;
  peerName: string;
  /** How many times faster than the peer we mean to be. */
  times: number;
  ours: Side<Result>;
  peer: Side<Result>;
  rounds?: number;
  /** Says what both sides gave, and throws if it shows that they did not do the same work. */
  check(ours: Result, peer: Result): string;
}

/** Warms both sides up, and then measures them in turns. */
export async function race<Result>(contest: Contest<Result>): Promise<Row> {
  const { work, peerName, times, rounds = ROUNDS } = contest;
  const last = { ours: await contest.ours(), peer: await contest.peer() };
  const spent: Spent[] = [];
  const { ours, peer } = await sideBySide(rounds, {
    async ours() {
      last.ours = await contest.ours();
      if (last.ours.spent) spent.push(last.ours.spent);
      return last.ours.ms;
    },
    peer: async () => (last.peer = await contest.peer()).ms,
  });
  const note = contest.check(last.ours.result, last.peer.result) + cpuNote(spent);
  const target = times === 1 ? 'faster' : `${times}× faster`;
  return { work, ours, peer, peerName, unit: 'ms', target, met: peer >= ours * times, note };
}

function cpuNote(rounds: readonly Spent[]): string {
  const shares = (['application', 'bus', 'server'] as const).map(
    (who) => `${who} ${median(rounds.map((spent) => spent[who])).toFixed(0)}`,
  );
  return rounds.length > 0 ? `; CPU ms: ${shares.join(', ')}` : '';
}

export function sameResult(ours: unknown, peer: unknown): string {
  if (ours !== peer) throw new Error(`We got ${String(ours)}, and the peer ${String(peer)}`);
  return `both got ${String(ours)}`;
}

export function sameNodes(ours: number, peer: number): string {
  if (ours < peer * 0.99) throw new Error(`We read ${ours} nodes, and the peer ${peer}`);
  return `${ours} nodes, peer ${peer}`;
}
