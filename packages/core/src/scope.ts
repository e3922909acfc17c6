/** State that lasts as long as something else does, such as one connection or one sequence run. */
export class Scope {
  readonly #values = new Map<unknown, unknown>();
  readonly #cleanups: (() => Promise<void> | void)[] = [];
  #closed = false;

  /** What is deferred from now on would never run. */
  get closed(): boolean {
    return this.#closed;
  }

  /** The value that `create` made for this scope, made on first use. `create` is the key: keep it constant. */
  use<T>(create: (scope: Scope) => T): T {
    if (!this.#values.has(create)) this.#values.set(create, create(this));
    return this.#values.get(create) as T;
  }

  defer(cleanup: () => Promise<void> | void): void {
    this.#cleanups.push(cleanup);
  }

  /** Runs every clean-up, latest first, and then throws the first failure. */
  async close(): Promise<void> {
    const failures: unknown[] = [];
    for (let cleanup; (cleanup = this.#cleanups.pop());) {
      try {
        await cleanup();
      } catch (error) {
        failures.push(error);
      }
    }
    this.#closed = true;
    this.#values.clear();
    if (failures.length > 0) throw failures[0];
  }
}
