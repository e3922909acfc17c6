interface LoadStatus {
  busy: boolean;
  activeRequests: number;
  maxConcurrent: number;
  lastActivity: string;
}

/** Counts the requests that are being worked on, against the limit. */
export class Load {
  readonly limit: number;
  /** A draining server reads as busy, so that a balancer stops choosing it. */
  draining = false;
  #active = 0;
  #lastActivity = new Date();

  constructor(limit: number) {
    this.limit = limit;
  }

  get status(): LoadStatus {
    return {
      busy: this.draining || this.#active >= this.limit,
      activeRequests: this.#active,
      maxConcurrent: this.limit,
      lastActivity: this.#lastActivity.toISOString(),
    };
  }

  /** Takes that many slots and gives the function that frees them, or undefined if they are not there. */
  take(slots: number): (() => void) | undefined {
    if (slots === 0) return () => undefined;
    if (this.draining || this.#active + slots > this.limit) return undefined;
    this.#change(slots);
    return () => this.#change(-slots);
  }

  #change(slots: number): void {
    this.#active += slots;
    this.#lastActivity = new Date();
  }
}
