import { AutomationError, messageOf, packageRoot, replaceFile, systemCode } from '@terminator-kit/core';
import { outputOf, runProgram } from '@terminator-kit/process';
import { dependenciesOf, suppliedTypes } from '@terminator-kit/ts-project';
import { cpSync, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { projectFiles } from './templates.ts';

const TYPES = '.terminator/types';
const INSTALL_TIMEOUT_MS = 600_000;

export interface InitOptions {
  skipInstall?: boolean;
  useBun?: boolean;
  /** Only copy the declarations, into a project that exists. */
  types?: boolean;
}

interface Surroundings {
  say(text: string): void;
  warn(text: string): void;
}

export async function initProject(
  name: string,
  options: InitOptions,
  signal: AbortSignal,
  terminal: Surroundings,
): Promise<void> {
  const folder = resolve(name);
  if (options.types) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new AutomationError('NotFound', `${folder} is not a folder`);
    const paths = JSON.stringify(copyTypes(folder));
    return terminal.say(
      `Wrote ${join(name, TYPES)}. The compilerOptions of tsconfig.json need:\n"paths": ${paths}`,
    );
  }
  writeProject(folder);
  terminal.say(`Created ${name}`);
  if (!options.skipInstall) {
    const installer = options.useBun ? 'bun' : 'npm';
    terminal.say(`Installing TypeScript with ${installer}`);
    try {
      const flags = options.useBun ? [] : ['--no-audit', '--no-fund', '--include=dev'];
      const limits = { cwd: folder, signal, timeoutMs: INSTALL_TIMEOUT_MS };
      outputOf(`${installer} install`, await runProgram(installer, ['install', ...flags], limits));
    } catch (error) {
      if (signal.aborted) throw error;
      terminal.warn(`warning: ${messageOf(error)}\nThe workflow runs without it; "npm run build" does not.`);
    }
  }
  terminal.say(
    `Run it with: terminator mcp run ${/^[\w./@:\\-]+$/.test(name) ? name : JSON.stringify(name)}`,
  );
}

function writeProject(folder: string): void {
  try {
    mkdirSync(dirname(folder), { recursive: true });
    mkdirSync(folder);
  } catch (error) {
    if (systemCode(error) !== 'EEXIST' || !existsSync(folder))
      throw new AutomationError('InvalidFile', `Cannot create ${folder}: ${messageOf(error)}`);
    throw new AutomationError('Conflict', `${folder} exists`, { hint: 'Choose another name.' });
  }
  try {
    const words = basename(folder)
      .normalize('NFKD')
      .toLowerCase()
      .replace(/\p{M}/gu, '')
      .match(/[a-z\d]+/g);
    const files = projectFiles(words?.join('-') ?? 'workflow', copyTypes(folder));
    for (const [path, text] of Object.entries(files)) replaceFile(join(folder, path), text);
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    throw error;
  }
}

/** Gives tsconfig's `paths`. They are copies, so that the project checks on a machine without this package. */
function copyTypes(folder: string): Record<string, string[]> {
  const dist = join(packageRoot(), 'dist');
  const supplied = Object.entries(suppliedTypes(dependenciesOf(folder).all));
  const files = supplied.map(
    ([name, [file = '']]) => [name, relative(dist, file).replaceAll('\\', '/')] as const,
  );
  // zod's are a folder, which the workflow library's own need too.
  for (const top of new Set(files.map(([, file]) => file.replace(/\/.*/, ''))))
    cpSync(join(dist, top), join(folder, TYPES, top), { recursive: true });
  return Object.fromEntries(files.map(([name, file]) => [name, [`./${TYPES}/${file}`]]));
}
