import type { Progress } from '@terminator-kit/core';

interface Job {
  run(): void;
  /** Set on a question: when it was asked, and how to say that no answer will come. */
  asked?: { at: number; fail(error: unknown): void };
}

/** An application's one thread. Input, questions and timers wait in one queue, so whatever stalls one stalls all. */
export class EventLoop {
  readonly #queue: Job[] = [];
  readonly #timers = new Set<NodeJS.Timeout>();
  #holds = 0;
  #running = false;
  #ending: Error | undefined;

  /** For how long the oldest question has gone unanswered. */
  get silenceMs(): number {
    const asked = this.#queue.find((job) => job.asked)?.asked;
    return asked ? performance.now() - asked.at : 0;
  }

  post(run: () => void): void {
    this.#enqueue({ run });
  }

  /** As over a real bus, a question that its caller has given up on is still carried out when its turn comes. */
  async ask<T>(progress: Progress, answer: () => T): Promise<T> {
    progress.throwIfEnded();
    if (this.#ending) throw this.#ending;
    const answered = new Promise<T>((resolve, fail) => {
      const run = (): void => {
        try {
          const value = answer();
          if (this.#ending) fail(this.#ending);
          else resolve(value);
        } catch (error) {
          fail(error);
        }
      };
      this.#enqueue({ run, asked: { at: performance.now(), fail } });
    });
    return progress.race(answered);
  }

  /** Stops the loop until the result is called. */
  hold(): () => void {
    let held = true;
    this.#holds++;
    return () => {
      if (held) this.#holds--;
      held = false;
      this.#runQueue();
    };
  }

  /** A timer of the system's, which fires even while the loop is held. */
  setTimer(ms: number, fire: () => void): void {
    if (this.#ending) return;
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      fire();
    }, ms);
    this.#timers.add(timer);
  }

  /** Drops all that waits. Every question, now or later, fails with `ending`. */
  end(ending: Error): void {
    this.#ending ??= ending;
    for (const timer of this.#timers) clearTimeout(timer);
    for (const { asked } of this.#queue.splice(0)) asked?.fail(ending);
  }

  #enqueue(job: Job): void {
    if (this.#ending) return;
    this.#queue.push(job);
    this.#runQueue();
  }

  #runQueue(): void {
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.#holds === 0 && this.#queue.length > 0) this.#queue.shift()?.run();
    } finally {
      this.#running = false;
    }
  }
}
