import { AutomationError, didYouMean } from '@terminator-kit/core';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { findProgram } from '../host/programs.ts';
import { commandLine, type DesktopEntry, installedEntries, readDesktopEntry } from './desktop-entries.ts';

export interface Command {
  program: string;
  args: string[];
  names: string[];
  cwd?: string;
}

/** Scripts that give their file to the LibreOffice that is running, and exit. */
const OFFICE_STARTERS = /^(?:soffice|libreoffice[\d.]*|lo(?:calc|writer|impress|draw|math|base))$/;

const valuesOf = ({ keys }: DesktopEntry, key: string): string[] =>
  [...keys].filter(([name]) => name === key || name.startsWith(`${key}[`)).map(([, value]) => value);

/** What an entry may be called, from the most exact to the loosest. */
const NAMINGS: ((entry: DesktopEntry) => (string | undefined)[])[] = [
  ({ id }) => [id, `${id}.desktop`],
  ({ keys }) => [keys.get('Name')],
  (entry) => valuesOf(entry, 'Name'),
  ({ id }) => [id.split('.').at(-1)],
  (entry) => valuesOf(entry, 'GenericName'),
];

/** Finds an application by its path, its name on the PATH, or its desktop entry's id or name. */
export function resolveApplication(
  application: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): Command {
  const name = application.trim();
  if (!name || name.includes('\0'))
    throw new AutomationError('InvalidArgument', 'The application needs a name');
  if (name.includes('/'))
    return fromPath(resolve(name.replace(/^~(?=\/)/, () => env.HOME ?? homedir())), args, env);

  const exact = findProgram(name, env);
  if (exact) return fromProgram(exact, args);
  const entries = installedEntries(env);
  const entry = findEntry(name, entries);
  if (entry) return fromEntry(entry, args, env);
  const loose = findProgram(name.toLowerCase().replace(/\.exe$/, ''), env);
  if (loose) return fromProgram(loose, args);

  const known = entries.flatMap(({ id, keys }) => [keys.get('Name') ?? id, id]);
  throw new AutomationError(
    'LaunchFailed',
    `No application "${name}" is installed.${didYouMean(name, known)}`,
    {
      hint: "Give a program on the PATH, a path, or the id or name of an application's desktop entry.",
    },
  );
}

function findEntry(name: string, entries: DesktopEntry[]): DesktopEntry | undefined {
  for (const namesOf of NAMINGS) {
    const named = entries.filter((entry) =>
      namesOf(entry).some((known) => known?.toLowerCase() === name.toLowerCase()),
    );
    const inMenus = named.filter(({ keys }) => keys.get('NoDisplay') !== 'true');
    const matches = inMenus.length > 0 ? inMenus : named;
    if (new Set(matches.map(({ keys }) => keys.get('Exec'))).size > 1) {
      throw new AutomationError('AmbiguousTarget', `Several applications are called "${name}"`, {
        hint: `Give one of these ids: ${matches.map(({ id }) => id).join(', ')}.`,
      });
    }
    if (matches[0]) return matches[0];
  }
  return undefined;
}

function fromPath(path: string, args: readonly string[], env: NodeJS.ProcessEnv): Command {
  if (!existsSync(path)) {
    const hint = path.includes(' ')
      ? 'Give the program alone as app_name, and the rest in `arguments`.'
      : undefined;
    throw new AutomationError('LaunchFailed', `${path} does not exist`, { hint });
  }
  if (/\.desktop$/i.test(path)) return fromEntry(readDesktopEntry(path), args, env);
  if (!findProgram(path, env)) throw new AutomationError('LaunchFailed', `${path} is not an executable file`);
  return fromProgram(path, args);
}

function fromProgram(program: string, args: readonly string[]): Command {
  const names = [basename(program), basename(realpathSync(program))];
  const handsOverTo = names.some((one) => OFFICE_STARTERS.test(one)) ? ['soffice.bin'] : [];
  return {
    program,
    args: [...args],
    names: [...new Set([...names, ...handsOverTo])],
  };
}

function fromEntry(entry: DesktopEntry, args: readonly string[], env: NodeJS.ProcessEnv): Command {
  const [name, ...rest] = commandLine(entry, args);
  if (!name || !entry.keys.get('Exec')) {
    throw new AutomationError('LaunchFailed', `${entry.path} has no Exec key under [Desktop Entry]`);
  }
  if (entry.keys.get('Terminal') === 'true') {
    throw new AutomationError(
      'LaunchFailed',
      `${entry.path} is a terminal program, with no window of its own`,
      {
        hint: 'Run it with run_command, or open a terminal application.',
      },
    );
  }
  const program = findProgram(name, env);
  if (!program)
    throw new AutomationError('LaunchFailed', `${entry.path} runs ${name}, which is not installed`);
  const command = fromProgram(program, rest);
  const declared = [entry.id, entry.keys.get('StartupWMClass'), entry.keys.get('Name')].filter(
    (known) => known !== undefined,
  );
  return {
    ...command,
    names: [...new Set([...command.names, ...declared])],
    cwd: entry.keys.get('Path') || undefined,
  };
}
