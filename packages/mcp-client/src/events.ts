import { AutomationError } from '@terminator-kit/core';
import { EventSource } from 'eventsource';
import { authorization, mcpEndpoint, TOKEN_HINT } from './endpoint.ts';

interface EventListeners {
  signal: AbortSignal;
  /** One event, as the JSON that was sent. */
  onEvent(json: string): void;
  onNotice(message: string): void;
}

/** Follows a server's events until `signal` aborts, and reconnects when the stream breaks. */
export function followEvents(given: string, { signal, onEvent, onNotice }: EventListeners): Promise<void> {
  signal.throwIfAborted();
  const url = mcpEndpoint(given);
  url.pathname = `${url.pathname.replace(/(\/mcp|\/events)?\/?$/, '')}/events`;
  const headers = authorization();
  const source = new EventSource(url, {
    fetch: (input, init) => fetch(input, { ...init, headers: { ...init.headers, ...headers } }),
  });
  const place = url.origin + url.pathname;
  let state: 'new' | 'open' | 'broken' = 'new';
  return new Promise<void>((resolve, reject) => {
    signal.addEventListener('abort', () => resolve());
    source.onopen = () => {
      state = 'open';
      onNotice(`Following ${place}`);
    };
    source.onmessage = ({ data }) => onEvent(String(data));
    source.onerror = ({ code, message }) => {
      if (state === 'new' || source.readyState === source.CLOSED) {
        const hint = code === 401 ? TOKEN_HINT : undefined;
        return reject(new AutomationError('PlatformError', `Cannot follow ${place}: ${message}`, { hint }));
      }
      if (state === 'open') onNotice('The stream broke; reconnecting. Events until then are missed.');
      state = 'broken';
    };
  }).finally(() => source.close());
}
