import type { Socket } from 'node:net';

/** What a daemon publishes. A later version of the package must still reach it, so fields are only ever added. */
export interface SessionRecord {
  version: 1;
  pid: number;
  pidStart?: string;
  socket: string;
  /** A named pipe has no folder to guard it. */
  token: string;
  startedAt: string;
}

/** Where a command was given. */
export interface Caller {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The folder of the caller's copy of this package. */
  root: string;
}

export interface Request {
  kind: string;
}

export interface Failure {
  code: string;
  message: string;
  hint?: string;
  data?: Record<string, unknown>;
}

/** `again` says that nothing was done, because the daemon is on its way out. */
export type Ending<T = unknown> = { done: T } | { failed: Failure } | { again: true };

/** What a daemon says before the ending: text for either stream, or a tool's event. */
export interface Remark {
  out?: string;
  err?: string;
  event?: { type: string };
}

export function send(socket: Socket, message: object): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Each line is a message. One that is no JSON object, or is longer than `mostChars`, ends the connection. */
export function onMessages(socket: Socket, take: (message: object) => void, mostChars = Infinity): void {
  let unfinished = '';
  socket.setEncoding('utf8').on('data', (text: string) => {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const message = parse(line);
      if (!message || socket.destroyed) return void socket.destroy();
      take(message);
    }
    if (unfinished.length > mostChars) socket.destroy();
  });
}

function parse(line: string): object | undefined {
  try {
    const message: unknown = JSON.parse(line);
    return (typeof message === 'object' && message) || undefined;
  } catch {
    return undefined;
  }
}
