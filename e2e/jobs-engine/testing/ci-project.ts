import type { RunOptions } from '@terminator-kit/job-runner';
import { project } from './project.ts';

const CI_FILE = '.github/workflows/ci.yml';

/** A repository whose CI file has one job, which checks the files out and then takes the steps that a run is given. */
export function ciProject(files: Record<string, string> = {}) {
  const p = project('', files);
  p.commitAll();
  const runSteps = async (steps: object[], options: Partial<RunOptions> = {}, keys: object = {}) => {
    const job = { 'runs-on': 'ubuntu-latest', ...keys, steps: [{ uses: 'actions/checkout@v5' }, ...steps] };
    p.write(CI_FILE, JSON.stringify({ on: 'push', jobs: { a: job } }));
    const before = p.trace().length;
    const result = await p.run({ workflowPath: CI_FILE, name: undefined, ...options });
    return { ...result, log: result.read('output.log'), noted: p.trace().slice(before) };
  };
  return { ...p, runSteps };
}

/** A step that adds a line to the trace. */
export const note = (words: string) => ({ run: `echo ${words} >> "$TRACE"` });
