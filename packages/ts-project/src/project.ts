import { AutomationError, isRecord, messageOf, readTextFile } from '@terminator-kit/core/basics';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';

const ENTRIES = ['terminator.ts', 'src/terminator.ts', 'workflow.ts', 'index.ts'];

export interface Project {
  /** The file whose default export is the workflow. */
  entry: string;
  /** Where it runs, and where its `package.json` is. */
  folder: string;
}

export interface Dependencies {
  /** Needed to run. */
  needed: Record<string, string>;
  /** Those and the ones for development. */
  all: Record<string, string>;
}

/** Whether a path means a TypeScript workflow, and not a YAML or JSON sequence. */
export function isWorkflowPath(path: string): boolean {
  return /\.[cm]?[jt]s$/i.test(path) || (existsSync(path) && statSync(path).isDirectory());
}

export function findProject(path: string): Project {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new AutomationError('NotFound', `${path} does not exist`);
  const file = found.isDirectory() ? ENTRIES.map((name) => join(path, name)).find(existsSync) : path;
  if (!file)
    throw new AutomationError('NotFound', `The folder ${path} holds no workflow`, {
      hint: `Name the file, or call it one of: ${ENTRIES.join(', ')}.`,
    });
  const entry = realpathSync(file);
  const parent = dirname(entry);
  return { entry, folder: basename(parent) === 'src' ? dirname(parent) : parent };
}

/** The same however the workflow was named on the command line. Many projects have a `terminator.ts`. */
export function projectName({ entry, folder }: Project): string {
  return ENTRIES.includes(basename(entry)) ? basename(folder) : parse(entry).name;
}

/** The package that an import such as `@scope/name/part` is from. */
export function packageOf(imported: string): string {
  return imported.split('/', imported.startsWith('@') ? 2 : 1).join('/');
}

export function dependenciesOf(folder: string): Dependencies {
  const file = join(folder, 'package.json');
  const text = existsSync(file) ? readTextFile(file) : '{}';
  let manifest: unknown;
  try {
    manifest = JSON.parse(text);
  } catch (error) {
    throw new AutomationError('InvalidFile', `${file} is not JSON: ${messageOf(error)}`);
  }
  const listed = (key: string): Record<string, string> => {
    const ranges = isRecord(manifest) && isRecord(manifest[key]) ? manifest[key] : {};
    return Object.fromEntries(Object.entries(ranges).map(([name, range]) => [name, String(range)]));
  };
  const needed = listed('dependencies');
  return { needed, all: { ...listed('devDependencies'), ...listed('optionalDependencies'), ...needed } };
}
