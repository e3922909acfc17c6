import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  endFamilies,
  identifyChild,
  isFamilyRunning,
  ProcessScope,
  runProgram,
  startProcess,
} from './index.ts';
import { brood, isRunning, until } from './testing/brood.ts';
import { supervisor, supervisorArguments } from './testing/supervisor.ts';

const quiet = { stdio: ['ignore', 'ignore', 'ignore'] as 'ignore'[], graceMs: 200 };
const text = JSON.stringify;

/** Checks that a process was spared, and ends it. */
function expectSpared(pid: number) {
  expect(isRunning(pid)).toBe(true);
  process.kill(pid, 'SIGKILL');
}

describe('ending a command', () => {
  test('ends every descendant, and not those of another command', async () => {
    const [ours, theirs] = [brood(), brood()];
    const [first, second] = [ours, theirs].map(({ script }) => startProcess(script, [], quiet));
    await Promise.all([ours.born(), theirs.born()]);
    await first.end();
    expect([ours.survivors(), theirs.survivors().length]).toEqual([[], 12]);
    await second.end();
    expect(theirs.survivors()).toEqual([]);
  });

  test('ends a process that keeps handing over to a child in a new session', async () => {
    const { folder } = brood();
    const hop = `#!/bin/sh\ntrap '' TERM; echo >> hops; [ -f enough ] || setsid ./hop &\n`;
    writeFileSync(join(folder, 'hop'), hop, { mode: 0o755 });
    const hops = () => statSync(join(folder, 'hops'), { throwIfNoEntry: false })?.size ?? 0;
    const running = startProcess('sh', ['-c', './hop; sleep 300'], { ...quiet, cwd: folder });
    try {
      await until(() => hops() > 20);
      await running.end();
      const atEnd = hops();
      await sleep(300);
      expect(hops()).toBe(atEnd);
    } finally {
      writeFileSync(join(folder, 'enough'), '');
    }
  });

  test('asks once, and lets a trap finish what it starts', async () => {
    const { folder, pidOf } = brood();
    const script = `trap 'sleep 0.2 && echo tidied >> log; exit' TERM; ./stay up & wait`;
    const running = startProcess('bash', ['-c', script], { ...quiet, cwd: folder, graceMs: 30_000 });
    await pidOf('up');
    await running.end();
    expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('tidied\n');
  });

  test('spares what one of our programs inside it started as independent, whose watchdog still works', async () => {
    const { folder, pidOf } = brood();
    const secret = join(folder, 'secret');
    writeFileSync(secret, '');
    const inner = `kit.removeOnDeath(${text(secret)});
      await kit.startDetached('sh', ['-c', 'env -i ./stay application'], { cwd: ${text(folder)} })`;
    const running = startProcess(process.execPath, supervisorArguments(inner), quiet);
    const application = await pidOf('application');
    await running.end();
    await until(() => !existsSync(secret));
    expectSpared(application);
  });

  test('spares a server that is not ours, though it runs something with our environment', async () => {
    const { folder, pidOf } = brood();
    const serve = `echo $$ > server; until [ -s order ]; do sleep 0.02; done; env $(cat order) ./stay task; sleep 300`;
    spawn('sh', ['-c', 'sh -c "$0" &', serve], { cwd: folder, detached: true, stdio: 'ignore' });
    const server = await pidOf('server');
    const running = startProcess('sh', ['-c', 'env | grep LINEAGE > order; sleep 300'], {
      ...quiet,
      cwd: folder,
    });
    const task = await pidOf('task');
    await running.end();
    expect(isRunning(task)).toBe(false);
    const group = Number(execFileSync('ps', ['-o', 'pgid=', '-p', String(server)], { encoding: 'utf8' }));
    expect(isRunning(server)).toBe(true);
    process.kill(-group, 'SIGKILL');
  });

  test('is what a helper program gets when it is cancelled', async () => {
    const { script, born, survivors } = brood();
    const cancel = new AbortController();
    void born().then(() => cancel.abort());
    await expect(runProgram(script, [], { signal: cancel.signal, graceMs: 200 })).rejects.toThrow(
      'cancelled',
    );
    expect(survivors()).toEqual([]);
  });
});

describe('our own death', () => {
  test.each([
    ['process', 1],
    ['group', -1],
  ])('by SIGKILL to our %s ends a running command, and spares a finished one', async (_, sign) => {
    const { script, stay, born, survivors, pidOf } = brood();
    const { pid, kill } = await supervisor(`
      await kit.startProcess('sh', ['-c', ${text(`${stay('kept')} &`)}], { stdio }).exited;
      kit.startProcess(${text(script)}, [], { stdio })`);
    await born();
    await kill(sign * pid);
    await until(() => survivors().length === 0);
    expectSpared(await pidOf('kept'));
  });

  test('in the moment of starting a command ends that too', async () => {
    const { folder } = brood();
    const dying = `const { ChildProcess } = await import('node:child_process');
      const { spawn } = ChildProcess.prototype;
      ChildProcess.prototype.spawn = function (options) {
        const result = spawn.call(this, options);
        if (options.file !== 'sleep') return result;
        process.getBuiltinModule('fs').writeFileSync(${text(join(folder, 'pid'))}, String(this.pid));
        process.kill(process.pid, 'SIGKILL');
      };
      kit.startProcess('sleep', ['300'], { stdio })`;
    await expect(supervisor(dying)).rejects.toThrow('ended early');
    const pid = readFileSync(join(folder, 'pid'), 'utf8');
    await until(() => !isRunning(pid));
  });

  test('is still noticed after the watchdog was killed', async () => {
    const { stay, pidOf } = brood();
    const { pid, kill } = await supervisor(
      `kit.startProcess('sh', ['-c', ${text(stay('step'))}], { stdio })`,
    );
    const watchdog = () =>
      /^ *(\d+) .*terminator-watchdog/m.exec(
        execFileSync('ps', ['-ww', '-o', 'pid=,args=', '--ppid', String(pid)], { encoding: 'utf8' }),
      )?.[1];
    const [step, first] = [await pidOf('step'), watchdog()];
    process.kill(Number(first), 'SIGKILL');
    await until(() => (watchdog() ?? first) !== first);
    await sleep(100);
    await kill();
    await until(() => !isRunning(step));
  });

  test('removes the paths that were named and not withdrawn, whatever their names', async () => {
    const { folder } = brood();
    const [gone, kept] = [join(folder, `a  'b" $(c) \\ *\né😀`), join(folder, 'kept')];
    for (const path of [gone, kept]) mkdirSync(join(path, 'inside'), { recursive: true });
    const { kill } = await supervisor(`kit.removeOnDeath(${text(kept)})(); kit.removeOnDeath(${text(gone)})`);
    await kill();
    await until(() => !existsSync(gone));
    expect(existsSync(kept)).toBe(true);
  });

  test('leaves a program that ends by itself the time for that', async () => {
    const { folder, pidOf } = brood();
    const script = 'echo $$ > up; cat; sleep 0.5; echo $$ > tidied; exec sleep 300';
    const { kill } = await supervisor(
      `kit.startProcess('sh', ['-c', ${text(script)}], { cwd: ${text(folder)}, stdio: ['pipe', 'ignore', 'ignore'], patienceMs: 2000 })`,
    );
    await pidOf('up');
    await kill();
    const pid = await pidOf('tidied');
    await until(() => !isRunning(pid));
  });
});

test('a scope keeps what its commands leave until it ends, except what has left it', async () => {
  const { folder, pidOf } = brood();
  const scope = new ProcessScope({ variable: `PLACE=${folder}`, canBeLeft: true });
  const script = 'env -i ./stay grouped & setsid ./stay daemon & setsid env -u PLACE ./stay left &';
  await scope.start('sh', ['-c', script], { ...quiet, cwd: folder, env: { ...process.env, PLACE: folder } })
    .exited;
  const [grouped, daemon, left] = await Promise.all(['grouped', 'daemon', 'left'].map(pidOf));
  expect([grouped, daemon].map(isRunning)).toEqual([true, true]);
  await scope.end();
  expect([grouped, daemon].map(isRunning)).toEqual([false, false]);
  expectSpared(left);
});

describe('a stored family', () => {
  test('of only an id and a start names its group, unless the id has gone to another process', async () => {
    const { stay, pidOf } = brood();
    const leader = spawn('sh', ['-c', `${stay('member')}; true`], { detached: true, stdio: 'ignore' });
    const [stored, member] = [identifyChild(leader.pid!), await pidOf('member')];
    const reused = { ...stored, pidStart: stored.pidStart!.replace(/_.*/, '_1') };
    const otherBoot = { ...stored, pidStart: stored.pidStart!.replace(/.*_/, '00000000_') };
    await endFamilies([reused, otherBoot]);
    expect([reused, otherBoot, stored].map((family) => isFamilyRunning(family))).toEqual([
      false,
      false,
      true,
    ]);
    await endFamilies([stored]);
    expect(isRunning(member)).toBe(false);
  });

  test("does not claim the group that a later holder of its leader's id left", async () => {
    const { stay, pidOf } = brood();
    const later = spawn('sh', ['-c', `${stay('stranger')} &`], { detached: true, stdio: 'ignore' });
    const { pid, pidStart } = identifyChild(later.pid!);
    const stranger = await pidOf('stranger');
    await until(() => later.exitCode !== null);
    await endFamilies([{ pid, pidStart: pidStart!.replace(/_.*/, '_1'), mark: 'abc', ranMs: 10 }]);
    expectSpared(stranger);
  });
});
