import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { programs, root } from '../setup/run.js';
import type { Subject } from './subject.ts';

/** The oldest Node that the package supports, and the one that it is developed on. */
export const NODES: Record<string, string> = {
  20: join(programs, 'node/node_modules/node/bin/node'),
  24: join(root, 'node_modules/node/bin/node'),
};

function npm(node: string, cwd: string, args: string[]): string {
  // `npm run` hands its own project down in the environment.
  const inherited = Object.entries(process.env).filter(([name]) => name !== 'npm_config_local_prefix');
  const env = { ...Object.fromEntries(inherited), PATH: [dirname(node), process.env.PATH].join(delimiter) };
  return execFileSync('npm', [...args, '--loglevel=error'], { cwd, env, encoding: 'utf8' });
}

/** Gives the tarball's path. */
export function pack(folder: string): string {
  const printed = npm(process.execPath, root, ['pack', '--pack-destination', folder]);
  return join(folder, printed.trim().split('\n').at(-1) ?? '');
}

/** Each Node installs for itself, since npm leaves out an optional dependency that does not run there. */
export function install(tarball: string, node: string, project: string, withFleet: boolean): Subject {
  const { peerDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as {
    peerDependencies: Record<string, string>;
  };
  const fleet = Object.entries(peerDependencies).filter(([name]) => name.startsWith('@temporalio/'));
  mkdirSync(project);
  const dependencies = Object.fromEntries(withFleet ? fleet : []);
  writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, dependencies }));
  npm(node, project, ['install', '--prefer-offline', '--no-audit', '--no-fund', tarball]);
  return { node, root: join(project, 'node_modules', 'terminator-kit') };
}
