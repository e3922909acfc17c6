import { homedir } from 'node:os';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

// Every shell verb loads this file, and an import would also load the streams and promises of fs: 9 ms.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');

/** The installed package's folder, or the checkout. Only it holds a licence, from source and bundle alike. */
export function packageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'LICENSE')) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}

/** The built form of `src/entries/<name>.ts`, for starting as a process or a worker. */
export function entryPath(name: string): string {
  return join(packageRoot(), 'dist', `${name}.js`);
}

/** What `bin` names for a command. It starts sooner than the command's `entryPath`. */
export function commandPath(name: string, root = packageRoot()): string {
  return join(root, 'dist', `${name}.cjs`);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')) as { version: string })
    .version;
}

/** Where this user's applications keep their data. */
export function dataDirectory(env: NodeJS.ProcessEnv = process.env): string {
  if (process.platform === 'win32') return env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return env.XDG_DATA_HOME || join(homedir(), '.local', 'share');
}

/** A file's path for a message: from the current folder, if it is inside that. */
export function shortPath(file: string): string {
  const path = relative(process.cwd(), file);
  return path.startsWith('..') || isAbsolute(path) ? file : path;
}
