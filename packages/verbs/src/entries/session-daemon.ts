// The process of one session. The first command starts it, with the session's name and the display asked for.
import { describeError } from '@terminator-kit/core';
import { serveSession } from '@terminator-kit/session';
import type { Display } from '../requests.ts';
import { openService } from '../service.ts';

const HOUR_MS = 3_600_000;

const [name = '', display] = process.argv.slice(2);
const minutes = Number(process.env.TERMINATOR_SESSION_IDLE_MINUTES);
const stop = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop.abort());
// One call's stray failure must not take the applications with it.
process.on('unhandledRejection', (error) => console.error(describeError(error)));

serveSession(name, {
  idleMs: minutes > 0 ? minutes * 60_000 : HOUR_MS,
  signal: stop.signal,
  open: () => openService(name, display as Display | undefined),
}).then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(describeError(error));
    process.exit(1);
  },
);
