import { AutomationError, messageOf, parseJson, Progress, Secrets, shorten } from '@terminator-kit/core';
import { type Backend, SERVER_TIMEOUT_MS } from '../command.ts';

const MAX_REASON_LENGTH = 500;

/** A command is sent once: one whose answer is lost may have been carried out. */
export function httpBackend(url: URL, token: string | undefined): Backend {
  const server = `The store at ${url.origin}`;
  const secrets = new Secrets();
  secrets.add(token ?? '');
  const failure = (problem: string): AutomationError =>
    new AutomationError(
      'PlatformError',
      `${server} ${shorten(secrets.maskText(problem), MAX_REASON_LENGTH)}`,
    );
  if (url.username || url.password) throw failure('takes a token, and no password in its URL');
  const post = async (body: string, { signal }: Progress): Promise<[Response, string]> => {
    try {
      const response = await fetch(url.href.replace(/\/$/, ''), {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) },
        body,
        // Data goes only to the server that the user named.
        redirect: 'manual',
        signal,
      });
      return [response, await response.text()];
    } catch (error) {
      signal.throwIfAborted();
      throw failure(`did not answer: ${messageOf((error as Error).cause ?? error)}`);
    }
  };
  return {
    async run(command) {
      const limit = { timeoutMs: SERVER_TIMEOUT_MS, what: server };
      const [{ ok, status }, text] = await Progress.run(limit, (progress) =>
        post(JSON.stringify(command), progress),
      );
      const { error, result } = Object(parseJson(text)) as Record<string, unknown>;
      if (command.action === 'get' && /^WRONGTYPE/.test(String(error))) return null;
      if (error)
        throw failure(`answered ${status}: ${typeof error === 'string' ? error : JSON.stringify(error)}`);
      if (!ok || result === undefined) throw failure(`answered ${status}, with no result`);
      return command.action === 'hgetall' ? (result ?? {}) : result;
    },
  };
}
