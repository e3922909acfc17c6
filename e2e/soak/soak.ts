import { appendFileSync } from 'node:fs';
import { type Toolkit, TOOLKITS } from './form.ts';
import { isConfirmed, judge, type Violation } from './judge.ts';
import { Lane, type Observed, type Stage } from './lane.ts';
import { type Disturbance, planStep } from './plan.ts';

export interface SoakOptions {
  seed: string;
  /** Steps in all, shared evenly between the toolkits. */
  count: number;
  toolkits: readonly Toolkit[];
  /** The number of each toolkit's first step. */
  from?: number;
  /** A server to judge in the place of this build's. */
  server?: string;
  /** A file that gets a line of JSON for every action, as it ends. */
  trace?: string;
  /** Opens each toolkit's desktop, in the place of a private X11 display. */
  stage?: () => Promise<Stage>;
}

export interface Verdict extends Observed {
  toolkit: Toolkit;
  step: number;
  disturbance?: Disturbance;
  violations: Violation[];
}

export function optionsFromEnvironment(): SoakOptions {
  const {
    SOAK_SEED = '1',
    SOAK_COUNT = '2000',
    SOAK_FROM = '0',
    SOAK_TOOLKIT,
    SOAK_SERVER,
    SOAK_TRACE,
  } = process.env;
  const toolkits = (SOAK_TOOLKIT?.split(',') ?? TOOLKITS) as Toolkit[];
  if (!toolkits.every((name) => TOOLKITS.includes(name)))
    throw new Error(`SOAK_TOOLKIT must list some of ${TOOLKITS}, not ${SOAK_TOOLKIT}`);
  if (!/^[1-9]\d*$/.test(SOAK_COUNT) || !/^\d+$/.test(SOAK_FROM))
    throw new Error('SOAK_COUNT must be a whole number above 0, and SOAK_FROM a whole number');
  return {
    seed: SOAK_SEED,
    count: +SOAK_COUNT,
    from: +SOAK_FROM,
    toolkits,
    server: SOAK_SERVER,
    trace: SOAK_TRACE,
  };
}

/** Runs the toolkits side by side, each on a display of its own. */
export async function soak(options: SoakOptions): Promise<Verdict[]> {
  const { count, toolkits, from = 0 } = options;
  const steps = Math.ceil(count / toolkits.length);
  const runs = toolkits.flatMap((toolkit) => {
    // A browser's steps take twice as long, most of it spent waiting.
    const cuts = toolkit === 'chromium' && steps > 100 ? [0, steps >> 1, steps] : [0, steps];
    return cuts.slice(1).map((end, at) => soakOne(toolkit, from + cuts[at], from + end, options));
  });
  const lanes = await Promise.allSettled(runs);
  return lanes.flatMap((lane) => {
    if (lane.status === 'rejected') throw lane.reason;
    return lane.value;
  });
}

async function soakOne(
  toolkit: Toolkit,
  from: number,
  end: number,
  options: SoakOptions,
): Promise<Verdict[]> {
  const { seed, server, trace } = options;
  const verdicts: Verdict[] = [];
  const lane = new Lane(toolkit);
  let step = from;
  try {
    await lane.open(server ? [server] : undefined, options.stage);
    for (; step < end; step++) {
      const planned = planStep(`${seed}/${toolkit}/${step}`);
      for (const observed of await lane.play(planned)) {
        verdicts.push({
          toolkit,
          step,
          disturbance: planned.disturbance,
          violations: judge(observed),
          ...observed,
        });
        if (trace) appendFileSync(trace, `${JSON.stringify(verdicts.at(-1))}\n`);
      }
    }
  } catch (cause) {
    throw new Error(`The soak could not go on: ${repetition(seed, { toolkit, step })}`, { cause });
  } finally {
    await lane.close();
  }
  return verdicts;
}

const isPlain = ({ disturbance, action }: Verdict) => !disturbance && !action.futile;

/** The undisturbed actions that the form does take, and those of them that were failed or left unconfirmed. */
export function plainActions(verdicts: Verdict[]): { all: Verdict[]; missed: Verdict[] } {
  const all = verdicts.filter(isPlain);
  return { all, missed: all.filter(({ reply }) => !isConfirmed(reply)) };
}

/** It starts a step early, since a fault may need what the last one left. */
function repetition(seed: string, { toolkit, step }: Pick<Verdict, 'toolkit' | 'step'>): string {
  return `SOAK_SEED=${seed} SOAK_TOOLKIT=${toolkit} SOAK_FROM=${Math.max(0, step - 1)} SOAK_COUNT=2 npm run test:long -- e2e/soak`;
}

export function explain(seed: string, verdict: Verdict): string {
  const { toolkit, step, violations, action, disturbance, reply, tookMs, received, before, after } = verdict;
  const events = received.map(({ kind, target, text, value }) => `${kind} ${target} ${text ?? value ?? ''}`);
  return [
    `${toolkit}, step ${step}: ${violations.join(', ') || 'not confirmed'}`,
    `call: ${action.tool} ${JSON.stringify(action.args)}`,
    `disturbance: ${JSON.stringify(disturbance)}`,
    `reply after ${tookMs} ms: ${reply?.text.slice(0, 600)}`,
    `value: ${JSON.stringify(before)}, then ${JSON.stringify(after)}`,
    `received ${events.length}, ending with: ${events.slice(-8).join('; ')}`,
    `repeat: ${repetition(seed, verdict)}`,
  ].join('\n  ');
}

export function figures(verdicts: Verdict[]): string {
  const rows = [...new Set(verdicts.map(({ toolkit }) => toolkit)), undefined].map((toolkit) => {
    const own = verdicts.filter((verdict) => !toolkit || verdict.toolkit === toolkit);
    const { all, missed } = plainActions(own);
    const disturbed = own.filter(({ disturbance }) => disturbance);
    return (
      `${toolkit ?? 'all'}: ${own.length} actions, ${own.filter(({ violations }) => violations.length).length} with violations; ` +
      `${disturbed.length} disturbed, of which ${disturbed.filter(({ reply }) => isConfirmed(reply)).length} confirmed; ` +
      `${missed.length} of ${all.length} undisturbed not confirmed; slowest ${Math.max(...own.map(({ tookMs }) => tookMs))} ms`
    );
  });
  return rows.join('\n');
}
