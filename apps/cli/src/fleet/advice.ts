import type { FleetClient } from '@terminator-kit/fleet/client';
import { shellWord } from '@terminator-kit/run-registry';
import type { Terminal } from '../desktop/terminal.ts';

const REPEATED_FLAGS = /^--(address|namespace|profile|tls(-.+)?)(=|$)/;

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
