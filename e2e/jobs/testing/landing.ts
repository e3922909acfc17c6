import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { project } from './project.ts';

export const COMMIT = 'git add -A && git -c user.name=Agent -c user.email=agent@example.com commit -qm Work';

/** At most one of a.txt and b.txt may exist. */
export const JUDGE = {
  judge: true,
  needs: 'work',
  steps: [{ run: 'echo test >> "$MARKS/ran"; ! test -e a.txt -a -e b.txt' }],
};

interface Shape {
  files?: Record<string, string>;
  worktree?: unknown;
  jobs?: object;
}

/** A project whose first job runs the script that each launch gives it. */
export function landingProject({ files, worktree = true, jobs }: Shape = {}) {
  const work = { steps: [{ run: 'echo work >> "$MARKS/ran"; eval "$DO"' }] };
  const p = project({
    'w.yml': JSON.stringify({ worktree: worktree || undefined, jobs: { work, ...jobs } }),
    ...files,
  });
  const attempt = (name: string, script: string, ...flags: string[]) =>
    p.cli('run-workflow', 'w.yml', '--name', name, '--env', `DO=${script}`, ...flags);
  return {
    ...p,
    attempt,
    async pass(name: string, script: string, ...flags: string[]) {
      expect(await attempt(name, script, ...flags)).toMatchObject({ code: 0 });
    },
    /** Gives what the command said, once it is seen to have failed and left the checkout alone. */
    async refused(...args: string[]) {
      const look = () => [p.git('rev-parse', 'HEAD'), p.git('status', '--porcelain')];
      const before = look();
      const { code, stderr } = await p.cli(...args);
      expect([code, ...look()]).toEqual([1, ...before]);
      return stderr;
    },
    /** Types the command that follows `label` in a message. */
    follow: (message: string, label: string) =>
      p.ok(...new RegExp(`${label}.*?: workflow-mcp (.*)`).exec(message)![1].split(' ')),
    hook(path: string, script: string) {
      p.write(path, `#!/bin/sh\n${script}\n`);
      chmodSync(join(p.cwd, path), 0o755);
    },
    has: (path: string) => existsSync(join(p.cwd, path)),
    inWorktree: (key: string, path = '') => join(p.record(key).worktreePath, path),
    ran: () => p.mark('ran').trim().split('\n'),
    prune: () => p.ok('prune', '--older-than', '0s'),
  };
}
