import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project } from './project.ts';

export const CI = '.github/workflows/ci.yml';

/** A repository with this committed as its CI file. */
export function hostedProject(jobs: string, files: Record<string, string> = {}, launched = '') {
  const p = project(launched, { [CI]: `on: [push, workflow_call]\njobs:${jobs}`, ...files });
  p.commitAll();
  return {
    ...p,
    ci: (options: Parameters<typeof p.run>[0] = {}) => p.run({ workflowPath: CI, ...options }),
    /** A digest of every file, git's own included. */
    everything: () =>
      readdirSync(p.path, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => join(parentPath, name))
        .map((path) => `${path} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`),
    /** Gives it a bare origin that has its branches. */
    addOrigin() {
      const origin = join(p.env.HOME, 'origin.git');
      p.git('clone', '--quiet', '--bare', '.', origin);
      p.git('remote', 'add', 'origin', origin);
      p.git('fetch', '--quiet', 'origin');
      return origin;
    },
  };
}
