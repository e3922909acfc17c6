// The process of one run on a fleet's worker, which started it with an IPC channel and a log as its output.
import type { RunMessage, RunOrder } from '@terminator-kit/fleet';
import { executeOrder } from '@terminator-kit/fleet/execution';
import { Terminal } from '../desktop/terminal.ts';

const stop = new AbortController();
const terminal = new Terminal();
const log = {
  write: (text: string) => process.stdout.write(text),
  say: (line: string) => terminal.say(line),
};
const tell = (message: RunMessage): Promise<unknown> =>
  new Promise((resolve) => process.send?.(message, undefined, undefined, resolve));

// A run that has been reported as interrupted must not go on clicking.
for (const name of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP'])
  process.on(name, () => stop.abort('Stopped by the fleet'));

process.once('message', (order: RunOrder) => {
  process.on('message', () => stop.abort('Stopped by the fleet'));
  void executeOrder(order, { log, signal: stop.signal, tell: (message) => void tell(message) })
    .then((ending) => tell({ ending }))
    .then(() => process.exit());
});
