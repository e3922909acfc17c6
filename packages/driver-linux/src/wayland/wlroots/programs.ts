import type { ClipboardPort, Pixels, Rect } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { runProgram } from '@terminator-kit/process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requirePrograms } from '../../host/programs.ts';
import type { Screen } from '../outputs.ts';

function failure(program: string, stderr: string): AutomationError {
  return new AutomationError('PlatformError', `${program} failed: ${stderr.trim()}`);
}

/** grim turns and flips a monitor's picture as the person sees it. */
export async function grab(
  screen: Screen,
  area: Rect,
  env: NodeJS.ProcessEnv,
  { signal }: Progress,
): Promise<Pixels> {
  const { grim } = requirePrograms('Seeing this Wayland screen', ['grim'], env);
  const folder = mkdtempSync(join(tmpdir(), 'terminator-picture-'));
  try {
    const file = join(folder, 'screen.ppm');
    const scale = `${screen.width / screen.layout.width}`;
    const { exitCode, stderr } = await runProgram(grim, ['-t', 'ppm', '-s', scale, '-o', screen.name, file], {
      env,
      signal,
    });
    if (exitCode !== 0) throw failure('grim', stderr);
    const picture = readFileSync(file);
    const [header = '', width] = /^P6\s(\d+)\s\d+\s255\s/.exec(picture.toString('latin1', 0, 32)) ?? [];
    const data = Buffer.alloc(4 * area.width * area.height, 0xff);
    for (let row = 0, to = 0; row < area.height; row++) {
      let from = header.length + 3 * ((area.y + row) * Number(width) + area.x);
      for (let column = 0; column < area.width; column++, to++)
        for (let channel = 0; channel < 3; channel++) data[to++] = picture[from++] ?? 0;
    }
    return { width: area.width, height: area.height, data };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function wlClipboard(env: NodeJS.ProcessEnv): ClipboardPort {
  const programs = (): Record<'wl-copy' | 'wl-paste', string> =>
    requirePrograms('Using the clipboard', ['wl-copy', 'wl-paste'], env);
  return {
    async read({ signal }) {
      const { exitCode, stdout, stderr } = await runProgram(
        programs()['wl-paste'],
        ['--no-newline', '--type', 'text'],
        { env, signal },
      );
      // It fails, too, on a clipboard that holds no text.
      if (exitCode !== 0 && !/No selection|Nothing is copied|No suitable type|not available as/.test(stderr))
        throw failure('wl-paste', stderr);
      return stdout;
    },
    async write(text, { signal }) {
      // It leaves a process that holds the text until something else is copied.
      const options = { env, signal, input: text, independent: true };
      const { exitCode, stderr } = await runProgram(
        programs()['wl-copy'],
        ['--type', 'text/plain;charset=utf-8'],
        options,
      );
      if (exitCode !== 0) throw failure('wl-copy', stderr);
    },
  };
}
