import type { Connection } from '../connection.ts';

export const MOST_SESSIONS = 256;

interface Entry<Session> {
  session: Session;
  users: number;
  expiry: NodeJS.Timeout;
}

/** Clients' state over HTTP. Few say goodbye, so an idle session expires, or makes room for a new one. */
export class Sessions<Session extends { connection: Connection }> {
  readonly #idleMs: number;
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry<Session>>();

  constructor(idleMs: number) {
    this.#idleMs = idleMs;
  }

  add(id: string, session: Session): void {
    if (this.#entries.size >= MOST_SESSIONS) {
      const [oldest] = [...this.#entries].find(([, { users }]) => users === 0) ?? [];
      if (oldest !== undefined) void this.end(oldest);
    }
    const expire = (): void => {
      if (this.#entries.get(id)?.users === 0) void this.end(id);
    };
    this.#entries.set(id, { session, users: 0, expiry: setTimeout(expire, this.#idleMs).unref() });
  }

  has(id: string): boolean {
    return this.#entries.has(id);
  }

  /** Runs `work` on the session, which cannot expire meanwhile. Gives undefined if there is no such session. */
  use(id: string, work: (session: Session) => Promise<void>): Promise<void> | undefined {
    const entry = this.#entries.get(id);
    if (!entry) return undefined;
    this.#entries.delete(id);
    this.#entries.set(id, entry);
    entry.users++;
    return work(entry.session).finally(() => {
      entry.users--;
      entry.expiry.refresh();
    });
  }

  async end(id: string): Promise<void> {
    const entry = this.#entries.get(id);
    this.#entries.delete(id);
    clearTimeout(entry?.expiry);
    await entry?.session.connection.close();
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.#entries.keys()].map((id) => this.end(id)));
  }
}
