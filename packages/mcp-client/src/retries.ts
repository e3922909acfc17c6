import { AutomationError, type ErrorCode } from '@terminator-kit/core';
import { setTimeout as sleep } from 'node:timers/promises';
import { networkCause, TOKEN_HINT } from './endpoint.ts';

export const MAY_HAVE_RUN = 'The call may have run, so it was not sent again.';

/** These come before any work starts. */
const REFUSALS = [401, 503];
/** These can follow a call that ran. */
const FAULTS = [500, 502, 504];
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];
const CODES: Record<number, ErrorCode> = {
  401: 'PermissionDenied',
  403: 'PermissionDenied',
  404: 'NotFound',
  408: 'Timeout',
  503: 'Conflict',
};

/** The waits before each further attempt: 2, 4 and then 8 s. */
export function retryDelays(env: NodeJS.ProcessEnv): number[] {
  const retries = env.MCP_CLIENT_RETRIES?.trim() || '3';
  if (!/^\d{1,4}$/.test(retries)) {
    throw new AutomationError(
      'InvalidArgument',
      `MCP_CLIENT_RETRIES must be a whole number up to 9999, not "${retries}"`,
    );
  }
  return Array.from({ length: Number(retries) }, (_, attempt) => 2000 * 2 ** Math.min(attempt, 2));
}

interface RetryPolicy {
  /** The request does something, so it is sent again only if it was surely refused. */
  acts: boolean;
  delays: readonly number[];
  /** Ends the waiting. A request that is on its way is left to be cancelled by message. */
  signal?: AbortSignal;
  notice?(message: string): void;
}

/** Gives a successful response, or throws why there was none. */
export async function sendWithRetries(
  url: URL,
  init: RequestInit,
  { acts, delays, signal, notice }: RetryPolicy,
): Promise<Response> {
  for (let attempt = 0; ; attempt++) {
    const outcome = await sendOnce(url, init);
    if (outcome instanceof Response) return outcome;
    const { code, message, kind, hint } = outcome;
    const delay = delays[attempt];
    if (kind === 'fault' && acts) throw new AutomationError(code, message, { hint: MAY_HAVE_RUN });
    if (kind === 'final' || delay === undefined) throw new AutomationError(code, message, { hint });
    notice?.(`${message}; trying again in ${delay / 1000} s`);
    await sleep(delay, undefined, { signal });
  }
}

interface Failure {
  kind: 'refusal' | 'fault' | 'final';
  code: ErrorCode;
  message: string;
  hint?: string;
}

async function sendOnce(url: URL, init: RequestInit): Promise<Response | Failure> {
  let response: Response;
  try {
    response = await fetch(url, init);
  } catch (error) {
    init.signal?.throwIfAborted();
    const { code = '', message } = networkCause(error);
    const kind = NEVER_CONNECTED.includes(code) ? 'refusal' : 'fault';
    return { kind, code: 'PlatformError', message: `No answer from ${url.origin}: ${message}` };
  }
  if (response.ok) return response;
  const { status, statusText } = response;
  const body = (await response.json().catch(() => undefined)) as
    { busy?: boolean; error?: { message?: string } } | undefined;
  return {
    kind: REFUSALS.includes(status) ? 'refusal' : FAULTS.includes(status) ? 'fault' : 'final',
    code: CODES[status] ?? 'PlatformError',
    message: `${url.origin}${url.pathname} answered ${status}: ${body?.busy ? 'it is busy' : (body?.error?.message ?? statusText)}`,
    hint:
      status === 401 ? TOKEN_HINT : status === 503 ? 'The request was refused, and did not run.' : undefined,
  };
}
