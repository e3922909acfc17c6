import {
  formatSummary,
  hasOwnTerminal,
  plainLines,
  type RunEvent,
  type RunOptions,
  runWorkflow,
} from '@terminator-kit/job-runner';
import { isatty } from 'node:tty';
import { onInterrupts } from '../interruption.ts';
import { askLine } from './ask-line.ts';

/** Runs a workflow as this process's one task, and gives its exit code. */
export async function runInTerminal(options: RunOptions): Promise<number> {
  const { stdout } = process;
  const terminal = isatty(0) && isatty(1) && isatty(2);
  // A terminal that was opened for the run is read and resized by other programs, which want its output.
  const tree =
    stdout.isTTY && process.env.TERM !== 'dumb' && !options.dryRun && !hasOwnTerminal()
      ? new (await import('./live-tree.ts')).LiveTree(stdout)
      : undefined;
  const show = tree ? (event: RunEvent) => tree.show(event) : plainLines(writerTo(stdout));
  // A reader that has gone away, or a closed terminal, must not keep the run from being recorded.
  for (const stream of [stdout, process.stderr]) stream.on('error', () => undefined);

  const [stop, force] = [new AbortController(), new AbortController()];
  const interrupt = (signal: NodeJS.Signals): void => {
    stop.abort(`Interrupted by ${signal}`);
    show({ type: 'notice', level: 'info', message: 'Stopping. Interrupt again to skip the clean-up steps.' });
  };
  const release = onInterrupts(interrupt, () => force.abort());
  try {
    const result = await runWorkflow({
      ...options,
      terminal,
      signal: stop.signal,
      forceSignal: force.signal,
      askPrompt: terminal ? (signal) => askLine('Prompt: ', signal, () => interrupt('SIGINT')) : undefined,
      onEvent: show,
    }).finally(() => tree?.close());
    stdout.write(formatSummary(result));
    return result.exitCode;
  } finally {
    release();
  }
}

/** While the reader lags, writing gives a promise, which holds the step back. */
function writerTo(stream: NodeJS.WriteStream): (text: string) => Promise<void> | undefined {
  return (text) => {
    let hasRoom = true;
    const written = new Promise<void>((resolve) => (hasRoom = stream.write(text, () => resolve())));
    return hasRoom ? undefined : written;
  };
}
