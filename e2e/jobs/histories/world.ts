import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../support/index.ts';
import { project } from '../testing/project.ts';

export const COMMIT = 'git add -A && git commit -qm Work --allow-empty';
export const BROUGHT_IN = 'TOKEN-env-';

/** Each job runs once what the history has left for it. The judge notes what it saw whenever it passes. */
const once = (job: string) =>
  `s="$MARKS/$WORKFLOW_RUN_KEY.${job}"; if [ -e "$s" ]; then mv "$s" "$s.done"; . "$s.done"; fi`;
const JUDGE = `test ! -e broken; test ! -e left.flag -o ! -e right.flag
  grep -rhoI --exclude=.git 'TOKEN-[a-z0-9]*-' . >> "$MARKS/judged"`;
const WORKFLOW = {
  worktree: { copy: ['.env'] },
  env: { FIX_LOOP_MAX_CYCLES: '0' },
  jobs: {
    work: { steps: [{ run: once('work') }] },
    judge: { needs: 'work', steps: [{ run: once('judge') }, { run: JUDGE, 'restart-from': 'work' }] },
    gate: {
      needs: 'judge',
      steps: [{ if: "env.GATED == 'yes'", approve: 'Go on?', 'restart-from': 'work' }],
    },
    last: {
      needs: 'gate',
      steps: [{ run: `echo "$WORKFLOW_RUN_KEY" >> "$MARKS/passed-gate"; ${once('last')}` }],
    },
  },
};
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'Test'],
    [`GIT_${role}_EMAIL`, 'test@example.com'],
  ]),
);

/** A repository in which everything that anyone writes is a token of its own. */
export function world() {
  const p = project(
    { 'w.yml': JSON.stringify(WORKFLOW), '.gitignore': '.env\n*.local\n', '.env': `${BROUGHT_IN}\n` },
    IDENTITY,
  );
  const other = process.env.HISTORIES_COMMAND;
  const story: string[] = [];
  let count = 0;
  return {
    ...p,
    story,
    /** A shell line that adds a new token to a file, and then notes that it has. */
    writing(who: 'user' | 'run', file?: string) {
      const token = `TOKEN-${who}${++count}-`;
      const path = (file ?? '#.txt').replace('#', `${who}${count}`);
      return `echo ${token} >> ${path}; echo ${token} >> "$MARKS/written"`;
    },
    leaveFor(key: string, job: string, script: string) {
      story.push(`# ${key} will run in ${job}: ${script}`);
      writeFileSync(join(p.marks, `${key}.${job}`), script);
    },
    async shell(script: string, cwd = p.cwd) {
      story.push(`${cwd === p.cwd ? '' : `cd ${cwd}; `}${script}`);
      await run('bash', ['-c', script], { env: p.env, cwd });
    },
    async type(...args: string[]) {
      const result = await (other ? run(other, args, p) : p.cli(...args));
      story.push(`workflow-mcp ${args.join(' ')} -> ${result.code ?? result.signal} ${result.stderr.trim()}`);
      return result;
    },
  };
}

export type World = ReturnType<typeof world>;
