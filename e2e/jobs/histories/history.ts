import fc from 'fast-check';
import { existsSync } from 'node:fs';
import { tokensIn, violations } from './oracle.ts';
import { COMMIT, world } from './world.ts';

const KILL = 'kill -9 $PPID; sleep 20';
const WAITING = 3;
/** Another build may lack the commands. */
const CAN_REVIEW = !process.env.HISTORIES_COMMAND;

interface Run {
  key: string;
  tokens: string[];
  hasPassed: boolean;
  isGated: boolean;
  isWaiting: boolean;
}

/** One seeded story of a user and their runs, all launched under one name. */
class History {
  landings = 0;
  readonly #w = world();
  readonly #dice: number[];
  readonly #runs: Run[] = [];

  constructor(seed: number) {
    this.#dice = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 400 });
  }

  get story(): string {
    return this.#w.story.join('\n');
  }

  async play() {
    for (let count = this.#pick(1, 1, 2); count > 0; count--) {
      await this.#user();
      await this.#launch();
    }
    for (const run of this.#pick(this.#runs, this.#runs.toReversed())) {
      if (this.#pick(true, false, false)) await this.#editWorktree(run);
      if (!run.hasPassed && !run.isWaiting && this.#pick(true, false)) await this.#recover(run);
      if (!run.isWaiting && this.#pick(true, false, false)) await this.#sendBack(run, 'revise');
      if (run.isWaiting) await this.#answer(run);
      await this.#user();
      await this.#merge(run);
    }
    await this.#type(['prune', '--older-than', '0s']);
    for (const { key } of this.#runs.filter(({ isWaiting }) => isWaiting))
      expect(this.#w.record(key)).toMatchObject({ outcome: 'waiting' });
  }

  #pick<T>(...choices: T[]): T {
    return choices[this.#dice.pop()! % choices.length];
  }

  /** Types a command, and checks all that must hold after it. Only `landing` may add to the user's branches. */
  async #type(args: string[], landing?: Run) {
    const w = this.#w;
    const before = tokensIn(w.git('log', '-p', '-m', '--branches=mai[n]', '--branches=user-*'));
    const gated = this.#runs.filter(
      ({ key, isGated }) => isGated && (args[0] !== 'approve' || args[1] !== key),
    );
    const pastGates = () =>
      w
        .mark('passed-gate')
        .split('\n')
        .filter((key) => gated.some((run) => run.key === key));
    const approved = pastGates();
    const result = await w.type(...args);
    // Only an approval takes a run past its gate. A recovery may repeat what followed one.
    if (args[0] !== 'recover-workflow' || approved.length === 0) expect(pastGates()).toEqual(approved);
    const barred = this.#runs.filter((run) => run !== landing).flatMap(({ tokens }) => tokens);
    expect(violations(w, new Set(barred.filter((token) => !before.has(token))))).toEqual([]);
    return result;
  }

  async #user() {
    const w = this.#w;
    const script = this.#pick(
      '',
      '',
      w.writing('user'),
      w.writing('user', '#.local'),
      w.writing('user', 'notes.txt'),
      `${w.writing('user')}; ${COMMIT}`,
      `${w.writing('user', 'notes.txt')}; ${COMMIT}`,
      `test -e left.flag || { touch right.flag; ${COMMIT}; }`,
      `git switch -qc user-${w.story.length}`,
      'git switch -q main',
    );
    if (script) await w.shell(script);
  }

  /** Leaves work for the run's jobs, and perhaps a mishap. Gives whether all will go well. */
  #script(run: Run): boolean {
    const w = this.#w;
    const deed = () =>
      this.#pick(
        w.writing('run'),
        `${w.writing('run')}; ${COMMIT}`,
        w.writing('run', 'notes.txt'),
        w.writing('run', '#.local'),
        `git switch -qc aside-$RANDOM; ${w.writing('run')}; ${COMMIT}; git switch -q -`,
        `git switch -q --detach; ${w.writing('run')}; ${COMMIT}`,
        `${w.writing('run')}; git add -f .env; ${COMMIT}`,
        `${w.writing('run')}; touch left.flag`,
      );
    const scripts = { work: `${deed()}; ${deed()}`, judge: 'true', last: 'true' };
    const [job, mishap] = this.#pick<[keyof typeof scripts, string]>(
      ...Array(6).fill(['work', 'true']),
      ['work', 'touch broken'],
      ['judge', 'exit 1'],
      ['last', 'exit 1'],
      ['work', KILL],
      ['judge', KILL],
      ['last', KILL],
    );
    scripts[job] += `; ${mishap}`;
    for (const [name, script] of Object.entries(scripts)) w.leaveFor(run.key, name, script);
    run.tokens.push(...tokensIn(scripts.work));
    return mishap === 'true';
  }

  #note(run: Run, code: number | null) {
    [run.hasPassed, run.isWaiting] = [code === 0, code === WAITING];
  }

  async #launch() {
    const key = this.#runs.length === 0 ? 'task' : `task-${this.#runs.length + 1}`;
    const isGated = CAN_REVIEW && this.#pick(true, false, false);
    const run = { key, tokens: [], hasPassed: false, isGated, isWaiting: false };
    const goesWell = this.#script(run);
    this.#runs.push(run);
    const flags = isGated ? ['--env', 'GATED=yes'] : [];
    this.#note(run, (await this.#type(['run-workflow', 'w.yml', '--name', 'task', ...flags])).code);
    if (!goesWell || isGated) expect(run.hasPassed).toBe(false);
  }

  async #sendBack(run: Run, command: 'revise' | 'reject') {
    if (!CAN_REVIEW) return;
    const goesWell = this.#script(run);
    const { code, stderr } = await this.#type([command, run.key, '-p', 'Once more']);
    expect(stderr).toBe('');
    this.#note(run, code);
    if (!goesWell || run.isGated) expect(run.hasPassed).toBe(false);
  }

  async #answer(run: Run) {
    if (this.#pick(true, false, false)) await this.#sendBack(run, 'reject');
    if (!run.isWaiting || this.#pick(true, false, false, false)) return;
    let { code, stderr } = await this.#type(['approve', run.key]);
    if (stderr.includes('--accept-changes'))
      ({ code, stderr } = await this.#type(['approve', run.key, '--accept-changes']));
    expect(stderr).toBe('');
    this.#note(run, code);
  }

  async #editWorktree(run: Run) {
    const w = this.#w;
    const { worktreePath } = w.record(run.key);
    if (!existsSync(worktreePath)) return;
    const script = `${w.writing('run')}; ${this.#pick('rm -f broken', 'touch broken', COMMIT)}`;
    run.tokens.push(...tokensIn(script));
    await w.shell(script, worktreePath);
  }

  async #recover(run: Run) {
    let { code, stderr } = await this.#type(['recover-workflow', run.key]);
    if (stderr.includes('--accept-changes'))
      ({ code, stderr } = await this.#type(['recover-workflow', run.key, '--job', 'work']));
    // A recovery may fail its jobs again, but is never refused.
    expect(stderr).toBe('');
    this.#note(run, code);
  }

  async #merge(run: Run) {
    const w = this.#w;
    // The bare name means the latest run to the user, so it must not land an earlier one.
    const isShadowed = run.key === 'task' && this.#runs.length > 1;
    const byId = isShadowed && this.#pick(true, false);
    const landing = run.hasPassed && (byId || !isShadowed) ? run : undefined;
    const merge = ['merge', byId ? w.record(run.key).runId : run.key];
    if (!process.env.HISTORIES_COMMAND) merge.push(...this.#pick([], [], ['--squash'], ['-m', 'Land it']));
    const first = await this.#type(merge, landing);
    let { code } = first;
    if (first.stderr.includes('--leave')) {
      const files = [...new Set(first.stderr.match(/run\d+\.local/g))];
      const settled = files.flatMap((file) => [this.#pick('--leave', '--include'), file]);
      ({ code } = await this.#type([...merge, ...settled], landing));
    }
    if (!landing) expect(code).toBe(1);
    if (code === 0) this.landings++;
  }
}

/** Plays the history of each seed. Gives how many merges went through, and an account of each failure. */
export async function playHistories(firstSeed: number, count: number) {
  const outcome = { landings: 0, failures: [] as string[] };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const history = new History(seed);
    await history.play().catch(({ message }) => {
      const repeat = `HISTORIES_SEED=${seed} HISTORIES=1 npm run test:long -- e2e/jobs/histories`;
      outcome.failures.push(`${history.story}\n${message}\nTo repeat it: ${repeat}`);
    });
    outcome.landings += history.landings;
  }
  return outcome;
}
