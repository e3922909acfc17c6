import { entryPath } from '@terminator-kit/core';
import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { basename, parse, resolve } from 'node:path';
import type { Family } from './family/family.ts';
import { newMark } from './family/marks.ts';
import { identifyChild } from './identity.ts';
import { spawnMarked } from './spawn.ts';
import { type Order, ORDER_PREFIX } from './watchdog-orders.ts';

/** Above the time that ending processes and removing folders takes. */
const CLEAN_UP_MS = 10_000;

/**
 * Notes orders until its input closes, which the kernel does however we end. Only if any are left does it become
 * the reaper: a shell starts in a millisecond, where a second Node would cost every run 40 MB.
 */
const SCRIPT = `trap '' HUP INT TERM
while read -r name order; do if [ "$order" ]; then export "$name=$order"; else unset "$name"; fi; done
case $(export -p) in *${ORDER_PREFIX}*) exec "$@" </dev/null; esac`;

const orders = new Map<string, string>();
let orderCount = 0;
let watchdog: ChildProcess | undefined;

/** The program that runs our scripts. A host may be a compiled program, whose own executable cannot. */
export function nodeProgram(): string {
  return /^node/.test(basename(process.execPath)) ? process.execPath : 'node';
}

/** One order to this process's watchdog. It can be replaced, and given again after it was withdrawn. */
export class StandingOrder {
  readonly #name = ORDER_PREFIX + ++orderCount;

  give(order: Order): void {
    // In ASCII, a shell passes it on unchanged whatever its locale.
    const text = JSON.stringify(order).replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    orders.set(this.#name, text);
    if (watchdog) watchdog.stdin?.write(`${this.#name} ${text}\n`);
    else start();
  }

  withdraw(): void {
    if (orders.delete(this.#name)) watchdog?.stdin?.write(`${this.#name}\n`);
  }
}

/**
 * Has a file or folder removed when this process ends, however it does. Call it before making the path.
 * Calling the result withdraws that, and removes nothing.
 */
export function removeOnDeath(path: string): () => void {
  const order = new StandingOrder();
  order.give({ remove: resolve(path) });
  return () => order.withdraw();
}

/** The same, but only once our commands have ended, so that the removal says when that was. */
export function removeAfterDeath(path: string): () => void {
  const order = new StandingOrder();
  order.give({ remove: resolve(path), last: true });
  return () => order.withdraw();
}

/** Ending this family waits until the watchdog has cleaned up, so that it cannot undo a successor's work. */
export function watchdogFamily(): Family | undefined {
  const pid = watchdog?.pid;
  return pid === undefined
    ? undefined
    : { ...identifyChild(pid), mark: newMark(false), shallow: true, patienceMs: CLEAN_UP_MS };
}

function start(): void {
  const shell = process.platform === 'win32' ? [] : ['/bin/sh', '-c', SCRIPT, 'terminator-watchdog'];
  const [program = '', ...args] = [...shell, nodeProgram(), entryPath('reaper')];
  const { PATH, LD_LIBRARY_PATH } = process.env;
  const child = spawnMarked(program, args, {
    // Being independent, it still cleans up when a command around this process is ended.
    mark: newMark(true),
    cwd: parse(process.execPath).root,
    env: { PATH, LD_LIBRARY_PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watchdog = child;
  child.unref();
  child.on('error', () => (watchdog = undefined));
  child.on('exit', (_code, signal) => {
    watchdog = undefined;
    if (signal === 'SIGKILL' && orders.size > 0) start();
  });
  const input = child.stdin as Socket | undefined;
  input?.on('error', () => undefined).unref();
  for (const [name, text] of orders) input?.write(`${name} ${text}\n`);
}
