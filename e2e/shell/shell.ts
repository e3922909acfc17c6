import { entryPath, packageRoot } from '@terminator-kit/core';
import { isAlive } from '@terminator-kit/process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Home, run, runBin, startBin, succeeded, temporaryHome } from '../support/index.ts';

const homes: Home[] = [];
afterEach(async () => {
  for (const { env } of homes.splice(0))
    for (const { name } of JSON.parse(await succeeded(runBin('terminator', ['sessions', '--json'], { env }))))
      await runBin('terminator', ['close', '--force', '--session', name], { env });
});

/** Puts our commands on the PATH of an environment. */
export function putOnPath(env: Record<string, string>) {
  const folder = join(env.HOME, 'bin');
  mkdirSync(folder);
  for (const name of ['terminator', 'workflow-mcp']) {
    const script = `#!/bin/sh\nexec '${process.execPath}' '${entryPath(name)}' "$@"\n`;
    writeFileSync(join(folder, name), script, { mode: 0o755 });
  }
  env.PATH = `${folder}:${env.PATH}`;
}

/** A shell with no display. Its sessions are closed after the test. */
export function shellIn(home = temporaryHome()) {
  homes.push(home);
  const { env } = home;
  putOnPath(env);
  const attempt = (...args: string[]) => runBin('terminator', args, { env });
  const ok = (...args: string[]) => succeeded(attempt(...args));
  return {
    ...home,
    attempt,
    ok,
    json: async (...args: string[]) => JSON.parse(await ok(...args, '--json')),
    start: (...args: string[]) => startBin('terminator', args, { env, timeoutMs: 400_000 }),
    /** Runs a line as an agent's shell would, and gives its output. */
    sh: (line: string) =>
      succeeded(run('bash', ['-eo', 'pipefail', '-c', line], { env, timeoutMs: 400_000 })),
    read: (name: string) => readFileSync(join(home.path, name), 'utf8'),
    write: (name: string, text: string) => writeFileSync(join(home.path, name), text),
  };
}

export const isRunning = (pid: number) => isAlive({ pid });

export const skillOf = (name: string) =>
  readFileSync(join(packageRoot(), 'skills', name, 'SKILL.md'), 'utf8');

/** The lines of each of a skill's shell blocks. */
export function blocksOf(name: string): string[][] {
  return [...skillOf(name).matchAll(/^```sh\n(.*?)\n```/gms)].map(([, lines]) => lines.split('\n'));
}
