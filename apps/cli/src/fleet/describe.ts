import { type FleetClient, hasEnded, type RunState } from '@terminator-kit/fleet/client';
import { shellWord } from '@terminator-kit/run-registry';
import type { Terminal } from '../desktop/terminal.ts';

const REPEATED_FLAGS = /^--(address|namespace|profile|tls(-.+)?)(=|$)/;

export function asJson({ label, ...state }: RunState): Record<string, unknown> {
  return { ...state, file: label.file, row: label.row };
}

export function printRun(terminal: Terminal, state: RunState): void {
  const result = hasEnded(state) ? state : undefined;
  const details = {
    [result ? 'Last step' : 'Step']: state.step,
    Attempts: state.attempts > 1 ? state.attempts : undefined,
    Duration: result?.duration_ms === undefined ? undefined : `${result.duration_ms} ms`,
    Worker: state.worker,
    'Log there': state.log,
    'Record there': result?.record,
    'Screenshot there': result?.screenshot,
    Output: JSON.stringify(result?.output, null, 2),
  };
  terminal.say(`${state.id}: ${state.status}${result ? `: ${result.message}` : ''}`);
  for (const [name, value] of Object.entries(details))
    if (value !== undefined) terminal.say(`${name}: ${value}`);
  terminal.result(asJson(state));
}

export function describeRow(state: RunState): string {
  const place = [state.step && ` at "${state.step}"`, state.worker && ` on ${state.worker}`].filter(Boolean);
  const message = hasEnded(state) ? `: ${state.message.split('\n', 1)[0]}` : '';
  return `Row ${state.label.row} (${state.id}): ${state.status}${place.join('')}${message}`;
}

/** A command about the submission that reaches the same server as this one. */
export function suggest(command: string, id: string): string {
  const repeated = process.argv.flatMap((word, index) => {
    if (!REPEATED_FLAGS.test(word)) return [];
    return word === '--tls' || word.includes('=') ? [word] : process.argv.slice(index, index + 2);
  });
  return ['terminator', 'fleet', command, id, ...repeated].map(shellWord).join(' ');
}

export async function warnIfNoWorker(fleet: FleetClient, terminal: Terminal): Promise<void> {
  if ((await fleet.workers()).length > 0) return;
  terminal.warn(`warning: no worker serves the queue ${fleet.settings.queue} yet. Runs wait until one does.`);
}

export function outageWarning(terminal: Terminal): (error: Error) => void {
  return ({ message }) => terminal.warn(`warning: still waiting. ${message}`);
}
