import { Progress, type Scope } from '@terminator-kit/core';
import { openLinuxDriver } from '@terminator-kit/driver-linux';
import { CLASSES } from '@terminator-kit/win32';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, copyFileSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { programs } from '../../tools/setup/run.js';
import { probeSource } from './header-probe.ts';

const PROGRAMS = join(programs, 'conda-forge-win-64');
const HEADERS = join(PROGRAMS, 'Library/x86_64-w64-mingw32/sysroot/usr/include');
const PROGRAM_FOLDERS = ['', 'Library/bin', 'Library/usr/bin', 'powershell'];
const COPY_OUTPUT_MS = 200;
/**
 * Wine starts its desktop for the first program that needs one, and the desktop holds that program's stderr open.
 * If that were a pipe, its reader would wait for ever. So the outermost Node, which writes to a file, asks first.
 */
const START_DESKTOP = "require('koffi').load('user32.dll').func('void *GetDesktopWindow()')();\n";

/** Wine shows the whole file system as drive Z. */
const windowsPath = (path: string): string => `Z:${path.replaceAll('/', '\\')}`;

/** Builds the doubles and the header probe into `folder`. */
export function compileDoubles(folder: string): void {
  const compile = (source: string, output: string, ...flags: string[]) =>
    execFileSync(
      'x86_64-w64-mingw32-gcc',
      [
        '-isystem',
        HEADERS,
        '-D_WIN32_WINNT=0x0A00',
        '-D__MSVCRT_VERSION__=0x700',
        '-Wall',
        '-Werror',
        source,
        '-o',
        join(folder, output),
        ...flags,
      ],
      { cwd: join(import.meta.dirname, 'doubles'), stdio: 'inherit' },
    );
  mkdirSync(folder);
  writeFileSync(join(folder, 'probe.c'), probeSource());
  compile(join(folder, 'probe.c'), 'probe.exe');
  compile('uia.c', 'uia.dll', '-shared', '-lole32', '-loleaut32');
  compile('application.c', 'widgets.exe', '-municode', '-mwindows');
  for (const name of ['ApplicationFrameHost', 'CalculatorApp', 'calc', 'quirks', 'WindowsTerminal'])
    copyFileSync(join(folder, 'widgets.exe'), join(folder, `${name}.exe`));
}

/** Gives a function that runs Node in a new Windows 10 on a private display, and resolves to its exit code. */
export async function startWine(folder: string, doubles: string, scope: Scope) {
  const home = { HOME: folder, PATH: process.env.PATH, LANG: 'C.UTF-8' };
  const display = await Progress.run({ timeoutMs: 60_000 }, (progress) =>
    openLinuxDriver({ display: 'private', env: home }, progress),
  );
  scope.defer(() => display.close());
  const env = {
    ...display.launcher.environment(),
    WINEPREFIX: join(folder, 'wine'),
    WINEDEBUG: '-all',
    // Otherwise Wine offers to download Gecko, and writes menu entries.
    WINEDLLOVERRIDES: 'mshtml=;winemenubuilder.exe=d',
    WINEPATH: PROGRAM_FOLDERS.map((below) => windowsPath(join(PROGRAMS, below))).join(';'),
    TEST_DOUBLES: windowsPath(doubles),
  };
  // The same goes for Mono while the prefix is made. Later, PowerShell needs that library.
  const withoutMono = { ...env, WINEDLLOVERRIDES: `mscoree=;${env.WINEDLLOVERRIDES}` };
  const setUp = (program: string, ...args: string[]) =>
    execFileSync(program, args, { env: withoutMono, stdio: 'ignore', timeout: 300_000 });
  // This ends the processes of that prefix alone, and fails if there are none left.
  scope.defer(() => void spawnSync('wineserver', ['-k'], { env }));
  setUp('wine', 'winecfg', '-v', 'win10');
  const server = `HKCR\\CLSID\\{${CLASSES.CUIAutomation8}}\\InprocServer32`;
  setUp('wine', 'reg', 'add', server, '/f', '/ve', '/d', windowsPath(join(doubles, 'uia.dll')));
  setUp('wine', 'reg', 'add', server, '/f', '/v', 'ThreadingModel', '/d', 'Both');

  return async (node: string, args: string[], cwd: string): Promise<number> => {
    writeFileSync(join(cwd, 'desktop.cjs'), START_DESKTOP);
    // Node for Windows cannot write to a Unix pipe or terminal.
    const path = join(folder, 'output');
    const output = openSync(path, 'a');
    let copied = 0;
    const copy = () => {
      const fresh = readFileSync(path).subarray(copied);
      copied += fresh.length;
      process.stdout.write(fresh);
    };
    const timer = setInterval(copy, COPY_OUTPUT_MS);
    const [code] = await once(
      spawn('wine', [node, '--require=./desktop.cjs', ...args], {
        cwd,
        env,
        stdio: ['ignore', output, output],
      }),
      'exit',
    );
    clearInterval(timer);
    closeSync(output);
    copy();
    return code ?? 1;
  };
}
