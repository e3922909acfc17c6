import { hasCode, readTextFile, writeAtomically } from '@terminator-kit/core';
import { shellWord } from '@terminator-kit/run-registry';
import { basename, join, resolve } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { patternLines } from '@terminator-kit/job-model';
import { runProgram } from '@terminator-kit/process';
import { processEnvironment } from '../../steps/step-environment.ts';
import type { Failure } from '../../steps/step-types.ts';
import type { ActiveUse } from '../action-use.ts';
import { givenInputs, warn } from '../find-action.ts';

/** Command lines that print a tool's version, where `<tool> --version` does not. The first that works is used. */
const PROBES: Record<string, string[][]> = {
  python: ['python', 'python3'].map((name) => [
    name,
    '-c',
    'import sys; print(sys.version.split()[0]); print(sys.executable)',
  ]),
  go: [['go', 'version']],
  java: [['java', '-version']],
};

/** Where a version file that holds other things too keeps the version. */
const VERSION_PLACES: Record<string, (tool: string) => RegExp> = {
  'go.mod': () => /^go\s+(\S+)/m,
  'go.work': () => /^go\s+(\S+)/m,
  'package.json': () => /"node"\s*:\s*"([^"]+)"/,
  'pyproject.toml': () => /^requires-python\s*=\s*["']([^"']+)/m,
  '.tool-versions': (tool) => new RegExp(`^${tool}\\w*\\s+(\\S+)`, 'm'),
};

/** Stands in for `actions/setup-<tool>`: it installs nothing, and checks the tool that the host has. */
export async function useHostTool(active: ActiveUse): Promise<Failure | undefined> {
  const tool = /setup-([\w-]+)/.exec(active.step.uses.toLowerCase())?.[1] ?? '';
  const found = await probe(active, tool);
  if (!found) return { message: `${tool} is not on this host's PATH, and no tool is installed for a run` };
  // Java 8 calls itself 1.8.
  const printed = tool === 'java' ? found.printed.replace('"1.8.', '"8.') : found.printed;
  const [, major = '0', minor = '0', patch = '0'] =
    /(\d+)(?:\.(\d+))?(?:\.(\d+))?/.exec(printed.replace(/^Picked up .*/gm, '')) ?? [];
  const version = `${major}.${minor}.${patch}`;
  active.output.print(`Using this host's ${tool} ${version}.\n`);

  const wanted = wantedVersions(active, tool);
  // A name such as `lts/*` or `stable` cannot be judged without asking a server.
  const differs = (range: string): boolean => validRange(range) !== null && !satisfies(version, range);
  if (wanted.length > 0 && wanted.every(differs)) {
    warn(active, `The workflow asks for ${tool} ${wanted.join(' or ')}, and this host has ${version}`);
  }
  const { outputs, paths } = active.exports;
  outputs[tool === 'java' ? 'version' : `${tool}-version`] = tool === 'node' ? `v${version}` : version;
  if (tool !== 'python') return undefined;
  outputs['python-path'] = found.printed.split('\n')[1] ?? '';
  if (found.program === 'python') return undefined;
  // Later steps count on `python`, which many hosts have only as `python3`.
  const folder = active.list.attempt.session.newScratchPath('python');
  writeAtomically(
    join(folder, 'python'),
    `#!/bin/sh\nexec ${shellWord(outputs['python-path'])} "$@"\n`,
    0o700,
  );
  paths.push(folder);
  return undefined;
}

async function probe(
  active: ActiveUse,
  tool: string,
): Promise<{ program: string; printed: string } | undefined> {
  const { checkout } = active.list.attempt.frame.setting;
  const options = { cwd: checkout.path, env: processEnvironment(active, {}), signal: active.progress.signal };
  for (const [program = '', ...args] of Object.hasOwn(PROBES, tool)
    ? (PROBES[tool] ?? [])
    : [[tool, '--version']]) {
    try {
      const { exitCode, stdout, stderr } = await runProgram(program, args, options);
      if (exitCode === 0) return { program, printed: stdout || stderr };
    } catch (error) {
      if (!hasCode(error, 'MissingDependency')) throw error;
    }
  }
  return undefined;
}

function wantedVersions(active: ActiveUse, tool: string): string[] {
  const { [`${tool}-version`]: version, [`${tool}-version-file`]: file } = givenInputs(active);
  if (version || !file) return patternLines([version ?? '']);
  const text = readTextFile(resolve(active.list.attempt.frame.setting.checkout.path, file));
  const place = VERSION_PLACES[basename(file)]?.(tool);
  return patternLines([place ? (place.exec(text)?.[1] ?? '') : text]);
}
