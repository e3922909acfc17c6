import { followEvents } from '@terminator-kit/mcp-client/events';

export function printEvents(url: string): Promise<void> {
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort()).once('SIGTERM', () => stop.abort());
  // As when piped into head.
  process.stdout.on('error', () => stop.abort());
  return followEvents(url, {
    signal: stop.signal,
    onEvent: (json) => process.stdout.write(`${json}\n`),
    onNotice: console.error,
  });
}
