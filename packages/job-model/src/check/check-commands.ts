import { messageOf } from '@terminator-kit/core';
import type { Findings } from '../load/findings.ts';
import type { Workflow } from '../model/workflow.ts';
import { commandReads } from '../plan/commands.ts';
import type { RunnerMapPlace } from '../plan/runners.ts';

/** Checks what a launch chooses among: the runner maps and the templates under `commands`. */
export function checkCommands({ file, runners }: Workflow, maps: RunnerMapPlace[], findings: Findings): void {
  if (maps[0] && runners?.length === 0) {
    const offers = [...new Set(maps.map((map) => `[${map.runners.join(', ')}]`))].join(' and ');
    findings.error(
      'no-common-runner',
      maps[0].at,
      `No one runner is in every runner map: they offer ${offers}.`,
    );
  }
  for (const [name, { run }] of Object.entries(file.commands ?? {})) {
    try {
      commandReads(run);
    } catch (error) {
      findings.error('command-template', ['commands', name, 'run'], `Command "${name}": ${messageOf(error)}`);
    }
  }
}
