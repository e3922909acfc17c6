/** The only ways out of a sandbox. Nothing but text and numbers crosses them. */
export interface Bridges {
  print(stream: 'stdout' | 'stderr', line: string): void;
  callSync(request: string): string;
  /** Starts a wait of that many milliseconds, or a request, whose outcome comes by `deliver`. */
  begin(id: number, work: number | string): void;
}

export interface Program {
  /** A function's body that gets the bridges, `inputs` and the SDK as $0 to $4, and returns `{deliver, run}`. */
  setUp: string;
  bridges: Bridges;
  inputs: string;
  sdkEntry: string | undefined;
  /** A function, whose first line is not the user's. */
  source: string;
  filename: string;
}

/** A fresh JavaScript engine with a heap of its own, for one script. */
export interface Sandbox {
  /** Gives what the set-up's `run` gave. */
  run(program: Program): Promise<string>;
  /** Rejects if what followed from the reply left a rejection that nobody handled. */
  deliver(id: number, reply: string | undefined): Promise<void>;
  ranOutOfMemory(error: unknown): boolean;
  dispose(): void;
}
