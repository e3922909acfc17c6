import type { Scope } from '@terminator-kit/core';
import { spawnGroup } from '@terminator-kit/process';
import type { Socket } from 'node:net';

/** Each line lists the groups that are running. The pipe closes when this process ends, however it does. */
const WATCHER =
  'while read -r now; do groups=$now; done; for group in $groups; do kill -s KILL -- "-$group"; done';

/** Ends a run's commands if this process is killed, and so cannot. On Windows only the shell itself then ends. */
export class Lifeline {
  readonly #groups = new Set<number>();
  readonly #pipe: Socket | undefined;

  constructor(run: Scope) {
    if (process.platform === 'win32') return;
    const watcher = spawnGroup('/bin/sh', ['-c', WATCHER], { stdio: ['pipe', 'ignore', 'ignore'], cwd: '/' });
    watcher.on('error', () => undefined).unref();
    this.#pipe = (watcher.stdin as Socket).on('error', () => undefined).unref();
    run.defer(() => void this.#pipe?.end());
  }

  /** Call the result once the command has ended: what it left in the background is the user's to keep. */
  hold(group: number): () => void {
    const tell = (): void => void this.#pipe?.write(`${[...this.#groups].join(' ')}\n`);
    this.#groups.add(group);
    tell();
    return () => {
      this.#groups.delete(group);
      tell();
    };
  }
}

export function createLifeline(run: Scope): Lifeline {
  return new Lifeline(run);
}
