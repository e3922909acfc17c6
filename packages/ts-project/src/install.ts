import { AutomationError, entryPath, type Progress, readJson, tailOf } from '@terminator-kit/core';
import { runProgram, withLock } from '@terminator-kit/process';
import { copyFileSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { dependenciesOf } from './project.ts';
import { suppliedModules } from './supplied.ts';

// npm installs all that a package.json lists, Terminator's own packages too. So it is given a folder of its
// own with a shorter list, and what it puts there is linked into the project, whose files stay as they are.

const STAGE = join('node_modules', '.terminator-kit');
const INSTALLED = 'installed.json';
const INSTALL_TIMEOUT_MS = 600_000;
const TERMINATORS_OWN = /^(?:@mediar-ai\/|terminator(?:\.js|-mcp-agent|-kit)(?:$|-))/;
const STAND_INS = ['@mediar-ai/workflow', '@mediar-ai/kv', '@mediar-ai/terminator'];

type Ranges = Record<string, string>;

/**
 * Installs those of `names` that the project's `package.json` lists and that are not there, or whose version
 * was changed since we installed them. Gives their names.
 */
export async function installMissing(
  folder: string,
  names: readonly string[],
  progress: Progress,
  onStart?: (missing: string[]) => void,
): Promise<string[]> {
  const stage = join(folder, STAGE);
  const { all } = dependenciesOf(folder);
  const supplied = suppliedModules(all);
  const lookedIn = createRequire(join(folder, 'package.json')).resolve.paths('a-package') ?? [];
  const installed = (): Ranges => readJson<Ranges>(join(stage, INSTALLED)) ?? {};
  const isMissing = (name: string): boolean => {
    if (!Object.hasOwn(all, name) || supplied.has(name) || TERMINATORS_OWN.test(name)) return false;
    const isOutdated = (installed()[name] ?? all[name]) !== all[name];
    return isOutdated || !lookedIn.some((modules) => existsSync(join(modules, name, 'package.json')));
  };
  if (!names.some(isMissing)) return [];
  mkdirSync(stage, { recursive: true });
  const work = async (): Promise<string[]> => {
    const missing = names.filter(isMissing);
    if (missing.length === 0) return [];
    onStart?.(missing);
    const kept = Object.keys(installed());
    const ranges = Object.fromEntries(
      Object.entries(all).filter(([name]) => missing.includes(name) || kept.includes(name)),
    );
    await runNpm(folder, ranges, progress);
    for (const name of missing) link(join(stage, 'node_modules', name), join(folder, 'node_modules', name));
    writeFileSync(join(stage, INSTALLED), JSON.stringify(ranges));
    return missing;
  };
  return withLock(join(stage, 'lock'), work, { signal: progress.signal, timeoutMs: INSTALL_TIMEOUT_MS });
}

async function runNpm(folder: string, ranges: Ranges, { signal }: Progress): Promise<void> {
  const stage = join(folder, STAGE);
  const placed = Object.entries(ranges).map(([name, range]) => [
    name,
    /^(?:file:|\.\.?[\\/])/.test(range) ? `file:${resolve(folder, range.replace(/^file:/, ''))}` : range,
  ]);
  const manifest = {
    private: true,
    dependencies: Object.fromEntries([
      ...placed,
      ...STAND_INS.map((name) => [name, writeStandIn(stage, name)]),
    ]),
    overrides: Object.fromEntries(STAND_INS.map((name) => [name, `$${name}`])),
  };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(manifest, null, 2));
  for (const name of ['package-lock.json', '.npmrc'])
    if (existsSync(join(folder, name))) copyFileSync(join(folder, name), join(stage, name));
  const { exitCode, stdout, stderr } = await runProgram(
    'npm',
    ['install', '--prefix', stage, '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'],
    { cwd: stage, signal, timeoutMs: INSTALL_TIMEOUT_MS },
  );
  if (exitCode === 0) return;
  throw new AutomationError(
    'MissingDependency',
    `npm could not install ${Object.keys(ranges).join(', ')} for ${folder}:\n${tailOf((stderr || stdout).trim(), 2000)}`,
  );
}

/** What a dependency that itself needs one of Terminator's packages gets in its place. Gives npm's name for it. */
function writeStandIn(stage: string, name: string): string {
  const place = join('stand-ins', name.replace('@mediar-ai/', ''));
  const ours = pathToFileURL(entryPath(suppliedModules({}).get(name)?.entry ?? ''));
  mkdirSync(join(stage, place), { recursive: true });
  writeFileSync(
    join(stage, place, 'package.json'),
    JSON.stringify({ name, version: '0.0.0', type: 'module', main: 'index.js' }),
  );
  writeFileSync(join(stage, place, 'index.js'), `export * from ${JSON.stringify(ours.href)};\n`);
  return `file:${place.replaceAll('\\', '/')}`;
}

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { recursive: true, force: true });
  symlinkSync(relative(dirname(path), target), path, 'junction');
}
