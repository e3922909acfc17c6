import { AGENTS } from '@terminator-kit/agents';
import { packageRoot } from '@terminator-kit/core';
import { shellWord } from '@terminator-kit/run-registry';
import { join } from 'node:path';
import { project, standIn } from '../../jobs/testing/project.ts';

/** Prints a stream of the real agent. */
export const recorded = (name: string, agent = 'claude') =>
  `cat ${shellWord(join(packageRoot(), `packages/agents/src/fixtures/${agent}-${name}.txt`))}`;

export function says(text: string): string {
  const records = [
    { type: 'system', subtype: 'init', session_id: 'talk' },
    { type: 'assistant', message: { id: 'reply', content: [{ type: 'text', text }] } },
    { type: 'result', is_error: false },
  ];
  return `printf '%s\\n' ${records.map((record) => shellWord(JSON.stringify(record))).join(' ')}`;
}

export const DONE = says('Did it\nOUTCOME: complete');

/** A project whose `claude` runs the next of these scripts each time, and marks what it was given. */
export function withStandIn(
  files: string | Record<string, string>,
  turns: string[],
  env: Record<string, string> = {},
) {
  const p = project(typeof files === 'string' ? { 'w.yml': files } : files, env);
  // They hide any real ones.
  for (const name of AGENTS) standIn(p, name, 'exit 99');
  standIn(
    p,
    'claude',
    `echo >> "$MARKS/turns"; n=$(($(wc -l < "$MARKS/turns")))
cat > "$MARKS/message-$n"; printf '%s\\n' "$@" > "$MARKS/arguments-$n"
case $n in
${turns.map((script, index) => `${index + 1}) ${script};;`).join('\n')}
*) exit 98;;
esac`,
  );
  return p;
}
