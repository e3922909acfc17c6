import { batchArguments } from '@terminator-kit/win32';
import { lstatSync } from 'node:fs';
import { win32 } from 'node:path';
import { AutomationError, messageOf } from '@terminator-kit/core';

const EXTENSIONS = ['.com', '.exe', '.bat', '.cmd'];
/** These folders hold WSL's bash, and a `python` that only opens the Store. */
const STAND_IN_FOLDER = /\\(System32|Sysnative|WindowsApps)\\[^\\]+$/i;

export interface WindowsCommand {
  file: string;
  args: string[];
  /** The arguments are already quoted. */
  verbatim: boolean;
}

/** What to start on Windows for a command as it would be written anywhere else. */
export function windowsCommand(
  command: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
): WindowsCommand {
  const [file, ...first] = programFor(command, env);
  if (!/\.(bat|cmd)$/i.test(file)) return { file, args: [...first, ...args], verbatim: false };
  try {
    return {
      file: variableOf(env, 'ComSpec') ?? 'cmd.exe',
      args: batchArguments(file, args),
      verbatim: true,
    };
  } catch (error) {
    throw new AutomationError('InvalidArgument', messageOf(error));
  }
}

/** A program by name or path, with or without its extension. Unlike Windows, this never tries the current folder. */
export function findWindowsProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  return candidatesFor(name, env).find(exists);
}

/** Windows ignores the case of a variable's name, but a copy of `process.env` does not. */
export function variableOf(env: NodeJS.ProcessEnv, name: string): string | undefined {
  if (process.platform !== 'win32') return env[name];
  // Of several spellings, Node hands a child the one that sorts first.
  const spelling = Object.keys(env)
    .sort()
    .find((key) => key.toUpperCase() === name.toUpperCase());
  return spelling && env[spelling];
}

function programFor(command: string, env: NodeJS.ProcessEnv): [string, ...string[]] {
  if (command === 'bash' || command === 'sh') return [gitShell(command, env)];
  if (command !== 'python' && command !== 'python3') return [findWindowsProgram(command, env) ?? command];
  const installed = findGenuine('python', env);
  const launcher = installed ? undefined : findWindowsProgram('py.exe', env);
  return launcher ? [launcher, '-3'] : [installed ?? findWindowsProgram('python', env) ?? command];
}

function gitShell(name: string, env: NodeJS.ProcessEnv): string {
  const git = findWindowsProgram('git.exe', env);
  const roots = [
    ...(git ? [win32.join(git, '..', '..'), win32.join(git, '..', '..', '..')] : []),
    ...[
      ['ProgramFiles', 'Git'],
      ['LOCALAPPDATA', 'Programs\\Git'],
    ].flatMap(([variable = '', below = '']) => {
      const folder = variableOf(env, variable);
      return folder ? win32.join(folder, below) : [];
    }),
  ];
  const shell =
    roots.map((root) => win32.join(root, 'bin', `${name}.exe`)).find(exists) ??
    findGenuine(`${name}.exe`, env);
  if (shell) return shell;
  throw new AutomationError('MissingDependency', `${name} needs Git for Windows, which was not found`, {
    hint: "Install it with: winget install Git.Git. WSL's bash is never used, since it runs in another system.",
  });
}

function findGenuine(name: string, env: NodeJS.ProcessEnv): string | undefined {
  return candidatesFor(name, env).find((file) => !STAND_IN_FOLDER.test(file) && exists(file));
}

function candidatesFor(name: string, env: NodeJS.ProcessEnv): string[] {
  const names = EXTENSIONS.includes(win32.extname(name).toLowerCase())
    ? [name]
    : EXTENSIONS.map((extension) => name + extension);
  if (/[\\/]/.test(name)) return names.map((one) => win32.resolve(one));
  const folders = (variableOf(env, 'PATH') ?? '').replaceAll('"', '').split(';').filter(win32.isAbsolute);
  return folders.flatMap((folder) => names.map((one) => win32.join(folder, one)));
}

/** A Store application's alias is a link that cannot be followed. */
function exists(file: string): boolean {
  try {
    return !lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}
