import { variableOf } from '@terminator-kit/process';
import { shellWord } from '@terminator-kit/run-registry';
import { beforeDeepening } from '@terminator-kit/workspace';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import type { JobFrame } from '../run/frames.ts';

/** Stand-ins for the programs that no variable alone keeps to the job's own folders. */
export function writeShims(prefix: string, { setting, privateEnv }: JobFrame): void {
  const { hostEnv } = setting.launch;
  const shims = join(prefix, 'shims');
  const onHost = (name: string): string | null =>
    which.sync(name, { path: variableOf(hostEnv, 'PATH') ?? '', nothrow: true });
  const write = (name: string, ...lines: string[]): void =>
    writeFileSync(join(shims, name), `#!/bin/sh\n${lines.join('\n')} "$@"\n`, { mode: 0o700 });
  mkdirSync(shims);

  // It installs beside the first copy of itself on PATH.
  const corepack = onHost('corepack');
  if (corepack) symlinkSync(corepack, join(shims, 'corepack'));

  const git = privateEnv.GIT_CONFIG_GLOBAL && onHost('git');
  if (git) {
    // A test that gives git a home of its own expects the configuration there, as it has on GitHub.
    const isOurs = `[ "$GIT_CONFIG_GLOBAL" = ${shellWord(privateEnv.GIT_CONFIG_GLOBAL ?? '')} ]`;
    const isElsewhere = `! [ "$HOME" -ef ${shellWord(hostEnv.HOME ?? '')} ]`;
    write(
      'git',
      `${isOurs} && ${isElsewhere} && unset GIT_CONFIG_GLOBAL XDG_CONFIG_HOME`,
      beforeDeepening(shellWord(git)),
      `exec ${shellWord(git)}`,
    );
  }

  const python = onHost('python3');
  if (!python) return;
  // The environment is made on first use, since most jobs never start Python.
  const home = shellWord(join(prefix, 'python'));
  const make = `[ -x ${home}/bin/python ] || ${shellWord(python)} -m venv --system-site-packages --without-pip ${home} || exit`;
  for (const name of ['python', 'python3', 'pip', 'pip3'])
    write(
      name,
      make,
      `PYTHONUSERBASE=${home} exec ${home}/bin/python${name.startsWith('pip') ? ' -m pip' : ''}`,
    );
}
