import { dataDirectory, messageOf } from '@terminator-kit/core';
import type { LogLevel } from '../service.ts';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { pruneDaily } from './retention.ts';

export type Log = (level: LogLevel, message: string) => void;

const LEVELS: readonly LogLevel[] = ['debug', 'info', 'warn', 'error'];
const OTHER_SPELLINGS: Record<string, LogLevel> = { trace: 'debug', warning: 'warn' };
const KEPT_DAYS = 30;

/** Writes to `echo` and to a file for each day. A log that cannot be written never stops the server. */
export function openLog(name: string, env: NodeJS.ProcessEnv, echo: Writable): Log {
  const wanted = env.LOG_LEVEL?.trim().toLowerCase() || 'info';
  const level = LEVELS.find((known) => known === wanted || known === OTHER_SPELLINGS[wanted]);
  const least = LEVELS.indexOf(level ?? 'info');
  const folder = env.TERMINATOR_LOG_DIR || join(dataDirectory(env), 'terminator', 'logs');
  let complained = false;
  // A client may close that stream and still use the server.
  echo.on('error', () => undefined);
  pruneDaily(folder, new RegExp(`^${name}\\.log\\.\\d{4}-\\d\\d-\\d\\d$`), KEPT_DAYS);

  const log: Log = (severity, message) => {
    if (LEVELS.indexOf(severity) < least) return;
    const time = new Date().toISOString();
    // Indented, a caller's line break cannot pass for an entry of its own.
    const line = `${time} ${severity.toUpperCase()} ${message.replace(/\r\n?|\n/g, '\n    ')}\n`;
    // A client that never reads that stream must not make us hold every line.
    if (!echo.writableNeedDrain) echo.write(line);
    try {
      mkdirSync(folder, { recursive: true });
      appendFileSync(join(folder, `${name}.log.${time.slice(0, 10)}`), line, { mode: 0o600 });
    } catch (error) {
      if (!complained) echo.write(`Cannot write the log in ${folder}: ${messageOf(error)}\n`);
      complained = true;
    }
  };
  if (!level) log('warn', `LOG_LEVEL "${wanted}" is not one of ${LEVELS.join(', ')}; using info`);
  return log;
}
