import { AutomationError, readTextFile, writeAtomically } from '@terminator-kit/core';
import { outputOf, runProgram } from '@terminator-kit/process';
import { basename, dirname, join } from 'node:path';
import { processEnvironment } from '../../../steps/step-environment.ts';
import { shellWord } from '@terminator-kit/run-registry';
import { privateFolder } from './expose.ts';
import type { Installation, SetUp, Tool } from './tool.ts';
import { readToml, textAt } from './version-files.ts';

const DESCRIBE = 'import sys; print("%d.%d.%d" % sys.version_info[:3]); print(sys.executable)';
const PIP_TIMEOUT_MS = 30 * 60_000;

export const python: Tool = {
  name: 'python',
  condaPackage: 'python',
  defaultVersionFile: '.python-version',
  inputs: ['update-environment', 'allow-prereleases', 'pip-version', 'pip-install'],
  lockFiles: {
    pip: ['**/requirements.txt', '**/pyproject.toml'],
    pipenv: ['**/Pipfile.lock'],
    poetry: ['**/poetry.lock'],
  },
  versionsIn(path) {
    if (basename(path) !== 'Pipfile' && basename(path) !== 'pyproject.toml') return undefined;
    const file = readToml(path);
    const places = ['project.requires-python', 'tool.poetry.dependencies.python'];
    places.push('requires.python_full_version', 'requires.python_version');
    return places.flatMap((place) => textAt(file, place)).slice(0, 1);
  },
  understand: (text) => ({ range: semverOfSpecifier(text) }),
  async *find(ask, { text }) {
    const series = /^\d+\.\d+/.exec(text)?.[0];
    for (const name of ['python', 'python3', ...(series ? [`python${series}`] : [])]) {
      const [version, location] = (await ask(name, '-c', DESCRIBE))?.trim().split(/\r?\n/) ?? [];
      if (version && location) yield { version, location, bin: dirname(location) };
    }
  },
  async use(installation, setUp) {
    const { active, inputs } = setUp;
    const { isHosted } = active.list.attempt.frame.call.workflow.policy;
    const { program, bin, home } = isHosted ? await isolate(installation, setUp) : alias(installation, setUp);
    const { outputs, env, paths } = active.exports;
    Object.assign(outputs, { 'python-version': installation.version, 'python-path': program });
    if (inputs['pip-version'])
      await runPython(setUp, program, 'pip', 'install', `pip==${inputs['pip-version']}`);
    const packages = inputs['pip-install']?.split(/\s+/).filter(Boolean) ?? [];
    if (packages.length > 0) await runPython(setUp, program, 'pip', 'install', ...packages);
    if (inputs['update-environment']?.toLowerCase() === 'false') return;
    paths.push(bin);
    if (home === undefined) return;
    for (const name of ['pythonLocation', 'Python_ROOT_DIR', 'Python3_ROOT_DIR', 'PYTHONUSERBASE'])
      env[name] = home;
  },
};

/** PEP 440's `>=3.9,<4`, `~=3.11` and `==3.12.*`, as semver writes them. */
export function semverOfSpecifier(text: string): string {
  return text
    .replace(/~=\s*(\d+\.\d+\.\d+)/g, '~$1')
    .replace(/~=\s*/g, '^')
    .replace(/===?/g, '')
    .replaceAll(',', ' ');
}

interface Reached {
  program: string;
  bin: string;
  home?: string;
}

/** The job neither sees the packages that are installed beside the interpreter, nor adds to them. */
async function isolate({ location }: Installation, setUp: SetUp): Promise<Reached> {
  const home = privateFolder(setUp.active, 'python');
  await runPython(setUp, location, 'venv', home).catch((error: unknown) => {
    setUp.active.progress.throwIfEnded();
    throw new AutomationError('MissingDependency', `${location} cannot make a virtual environment`, {
      hint: 'On Debian and Ubuntu, install python3-venv.',
      cause: error,
    });
  });
  // Python takes any word but "true" for no. pip refuses `--user`, which works on GitHub, only for "false".
  const settings = join(home, 'pyvenv.cfg');
  writeAtomically(settings, readTextFile(settings).replace(/(include-system-site-packages = )false/, '$1no'));
  const bin = join(home, process.platform === 'win32' ? 'Scripts' : 'bin');
  return { home, bin, program: join(bin, 'python') };
}

/** Later steps count on `python`, which many hosts have only as `python3`. */
function alias({ location }: Installation, { active }: SetUp): Reached {
  const bin = privateFolder(active, 'python');
  writeAtomically(join(bin, 'python'), `#!/bin/sh\nexec ${shellWord(location)} "$@"\n`, 0o700);
  return { bin, program: location };
}

async function runPython({ active, workspace }: SetUp, program: string, ...args: string[]): Promise<void> {
  const result = await runProgram(program, ['-m', ...args], {
    cwd: workspace,
    env: processEnvironment(active, {}),
    signal: active.progress.signal,
    timeoutMs: PIP_TIMEOUT_MS,
  });
  active.output.print(result.exitCode === 0 ? result.stdout : result.stdout + result.stderr);
  outputOf(`python -m ${args[0]}`, result);
}
