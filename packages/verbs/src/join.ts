import {
  entryPath,
  formatTable,
  localTime,
  printable,
  shorten,
  type ToolConnection,
  type ToolResult,
} from '@terminator-kit/core';
import { askOrStart, listSessions } from '@terminator-kit/session';
import { type AskOptions, chosenSession } from '@terminator-kit/session/client';
import { type Display, printRemark, type SessionRequest, type SessionStatus } from './requests.ts';

const LONGEST_WINDOW_LIST = 70;

/** A tool's result as JSON can hold it. */
export interface SentResult {
  data: ToolResult['data'];
  images: { mimeType: string; base64: string }[];
}

export function askSession<T>(
  name: string,
  request: SessionRequest,
  display: Display | undefined,
  options: AskOptions,
): Promise<T> {
  const daemon = [entryPath('session-daemon'), name, ...(display ? [display] : [])];
  return askOrStart<T>(name, request, { ...options, daemon });
}

/** The tools of a session, which is started if need be and is left running. */
export function joinSession(name: string, display?: Display): ToolConnection {
  return {
    async call(tool, args, { signal, onEvent }) {
      const request = { kind: 'tool', tool, args, display } as const;
      const { data, images } = await askSession<SentResult>(chosenSession(name), request, display, {
        signal,
        onRemark: (remark) => (remark.event ? onEvent?.(remark.event) : printRemark.onRemark(remark)),
      });
      return {
        data,
        images: images.map(({ mimeType, base64 }) => ({ mimeType, data: Buffer.from(base64, 'base64') })),
      };
    },
    close: () => Promise.resolve(),
  };
}

export async function inspectInSession(
  name: string,
  asked: Omit<Extract<SessionRequest, { kind: 'inspect' }>, 'kind'>,
  signal: AbortSignal,
): Promise<void> {
  const request = { kind: 'inspect', ...asked } as const;
  await askSession(chosenSession(name), request, asked.display, { ...printRemark, signal });
}

export async function describeSessions(json: boolean): Promise<string> {
  const sessions = await listSessions<SessionStatus & { idleMs: number }>();
  if (json) {
    const described = sessions.map(({ name, pid, startedAt, status }) => {
      const { idleMs, ...facts } = status ?? {};
      return {
        name,
        pid,
        started_at: startedAt,
        responding: status !== undefined,
        ...facts,
        idle_ms: idleMs,
      };
    });
    return JSON.stringify(described);
  }
  if (sessions.length === 0) return 'No session is running.';
  const rows = sessions.map(({ name, pid, startedAt, status }) => [
    ...[name, String(pid), localTime(startedAt)],
    ...(status
      ? [
          `${Math.floor(status.idleMs / 60_000)} min`,
          status.hidden ? 'hidden' : 'desktop',
          shorten(status.windows.join(', ').replace(/\s+/g, ' '), LONGEST_WINDOW_LIST),
        ]
      : ['', '', '(does not answer)']),
  ]);
  return printable(formatTable([['SESSION', 'PID', 'STARTED', 'IDLE', 'DISPLAY', 'WINDOWS'], ...rows]));
}
