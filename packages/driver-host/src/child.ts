import { AutomationError, tailOf } from '@terminator-kit/core';
import { startProcess, type Supervised } from '@terminator-kit/process';
import type { Reply, Request } from './protocol.ts';

const STDERR_KEPT = 2000;
const EXIT_MS = 2000;

/** One child process, which answers one call at a time. */
export class Child {
  /** Rejects with the reason that the child gave for not starting. */
  readonly started: Promise<unknown>;
  readonly exited: Promise<void>;
  readonly #process: Supervised['child'];
  #waiting: { resolve(value: unknown): void; reject(error: unknown): void } | undefined;
  #heardAt = performance.now();
  #alive = true;

  constructor(entry: string, args: readonly string[], env: NodeJS.ProcessEnv | undefined) {
    this.#process = startProcess(process.execPath, [entry, ...args], {
      env,
      terminal: 'shared',
      windowsHide: true,
      // Windows ends it with us in any case, and must not end the applications that it opens.
      independent: process.platform === 'win32',
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // It lets go of what it holds when its channel closes, unless it is stuck in a call.
      patienceMs: EXIT_MS,
    }).child;
    this.started = this.#reply();
    let stderr = '';
    this.#process.stderr?.setEncoding('utf8').on('data', (text) => {
      stderr = tailOf(`${stderr}${text}`, STDERR_KEPT);
    });
    this.#process.on('message', (reply: Reply) => this.#receive(reply));
    this.exited = new Promise((resolve) => {
      const ended = (how: string): void => {
        const hint = stderr.trim() ? `It wrote:\n${stderr.trim()}` : undefined;
        this.kill(new AutomationError('PlatformError', `The accessibility process ${how}`, { hint }));
        resolve();
      };
      this.#process.on('error', ({ message }) => ended(`failed: ${message}`));
      this.#process.on('exit', (code, signal) => {
        this.#alive = false;
        const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
        const stream = this.#process.stderr;
        if (stream && !stream.closed) stream.once('close', () => ended(how));
        else ended(how);
      });
    });
  }

  get alive(): boolean {
    return this.#alive;
  }

  /** For how long the current call has shown no sign of life. */
  get silenceMs(): number {
    return this.#waiting ? performance.now() - this.#heardAt : 0;
  }

  call(request: Request): Promise<unknown> {
    this.#process.send(request);
    return this.#reply();
  }

  /** Fails the current call with `reason`. */
  kill(reason: unknown): void {
    this.#alive = false;
    this.#process.kill('SIGKILL');
    this.#waiting?.reject(reason);
    this.#waiting = undefined;
  }

  async close(reason: unknown): Promise<void> {
    if (this.#waiting || !this.#process.connected) this.kill(reason);
    else this.#process.disconnect();
    const timer = setTimeout(() => this.kill(reason), EXIT_MS);
    await this.exited;
    clearTimeout(timer);
  }

  #reply(): Promise<unknown> {
    this.#heardAt = performance.now();
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  #receive(reply: Reply): void {
    this.#heardAt = performance.now();
    if (reply.kind === 'heard') return;
    if (reply.kind === 'result') this.#waiting?.resolve(reply.value);
    else this.#waiting?.reject(new AutomationError(reply.failure.code, reply.failure.message, reply.failure));
    this.#waiting = undefined;
  }
}
