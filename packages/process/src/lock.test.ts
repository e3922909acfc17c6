import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { identifyChild, tryLock, waitForLock, withLock } from './index.ts';
import { supervisor } from './testing/supervisor.ts';

const newPath = () => join(mkdtempSync(join(tmpdir(), 'lock-')), 'lock');

test('a lock waits for a live holder, suspended or not, and passes on as soon as that is killed', async () => {
  const path = newPath();
  const holder = await supervisor(`kit.tryLock(${JSON.stringify(path)})`);
  await expect(withLock(path, () => 'taken', { timeoutMs: 100 })).rejects.toThrow('timed out');
  process.kill(holder.pid, 'SIGSTOP');
  expect(tryLock(path)).toBeUndefined();
  await holder.kill();
  expect(tryLock(path)).toBeDefined();
});

test('descendants share a lock one at a time, and it lasts until the last of them has let go', () => {
  const path = newPath();
  const take = (token, ...ancestors) => tryLock(path, { token, ancestors });
  const parent = take('a')!;
  const child = take('b', 'a')!;
  expect([take('c', 'a'), take('d')]).toEqual([undefined, undefined]);
  take('e', 'a', 'b')!.release();
  parent.release();
  expect(take('d')).toBeUndefined();
  child.release();
  expect(readdirSync(dirname(path))).toEqual([]);
});

test('a wait can be cancelled, and a released lock leaves nothing and cannot free the next holder', async () => {
  const path = newPath();
  const first = tryLock(path)!;
  await expect(waitForLock(path, { signal: AbortSignal.timeout(30) })).rejects.toThrow('cancelled');
  const waiting = waitForLock(path);
  first.release();
  const second = await waiting;
  first.release();
  expect(tryLock(path)).toBeUndefined();
  second.release();
  expect(readdirSync(dirname(path))).toEqual([]);
});

test('processes that contend never hold it together', async () => {
  const path = newPath();
  const counter = JSON.stringify(`${path}-count`);
  writeFileSync(`${path}-count`, '0');
  const count = `const fs = await import('node:fs/promises');
    for (let turn = 0; turn < 50; turn++)
      await kit.withLock(${JSON.stringify(path)}, async () =>
        fs.writeFile(${counter}, String(Number(await fs.readFile(${counter}, 'utf8')) + 1)))`;
  const contenders = await Promise.all([1, 2, 3].map(() => supervisor(count)));
  await Promise.all(contenders.map(({ kill }) => kill()));
  expect(readFileSync(`${path}-count`, 'utf8')).toBe('150');
});

test("an empty folder is free, and so is one whose holder's id has gone to another process", () => {
  const path = newPath();
  mkdirSync(path);
  tryLock(path)!.release();
  mkdirSync(path);
  const { pid, pidStart } = identifyChild(process.ppid);
  writeFileSync(join(path, `${pid}+${pidStart}0+ab-12`), '');
  expect(tryLock(path)).toBeDefined();
});

test("a folder that holds somebody's files is refused, and kept", () => {
  const path = newPath();
  mkdirSync(path);
  writeFileSync(join(path, 'notes.txt'), '');
  expect(() => tryLock(path)).toThrow('holds notes.txt');
  expect(existsSync(join(path, 'notes.txt'))).toBe(true);
});
