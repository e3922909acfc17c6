import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { landingProject } from './landing.ts';

/** Notes what it is told, and runs the script that the test has left for this turn. */
export const AGENT = `echo turn >> "$MARKS/turns"; n=$(wc -l < "$MARKS/turns")
  printf '%s\\n%s' "$WORKFLOW_CONTEXT" "$JOB_SYSTEM_PROMPT" > "$MARKS/told$n"
  if [ -e "$MARKS/do$n" ]; then . "$MARKS/do$n"; fi`;

export const WORK = { steps: [{ run: AGENT }] };
export const CHECK = {
  needs: 'work',
  steps: [{ run: 'echo check >> "$MARKS/ran"; test ! -e broken', 'restart-from': 'work' }],
};

/** A project whose agent plays one script in each of its turns. */
export function reviewProject(workflow: object, turns: string[], files: Record<string, string> = {}) {
  const p = landingProject({ files: { 'w.yml': JSON.stringify({ worktree: true, ...workflow }), ...files } });
  turns.forEach((script, index) => writeFileSync(join(p.marks, `do${index + 1}`), script));
  return {
    ...p,
    launch: (...flags: string[]) => p.cli('run-workflow', 'w.yml', '--name', 'x', '-p', 'The task', ...flags),
    told: (turn: number) => p.mark(`told${turn}`),
    turns: () => p.mark('turns').split('\n').length - 1,
  };
}
