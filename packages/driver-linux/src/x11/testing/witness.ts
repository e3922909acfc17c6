import type { NativeWindow } from '@terminator-kit/accessibility';
import { Progress } from '@terminator-kit/core';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createLauncher } from '../../launch/launcher.ts';
import { openSession } from '../../session/open-session.ts';
import { openX11 } from '../open-x11.ts';

const SCRIPT = fileURLToPath(new URL('../fixtures/witness.py', import.meta.url));

export const soon = <T>(work: (progress: Progress) => Promise<T>) =>
  Progress.run({ timeoutMs: 30_000 }, work);
export const until = <T>(probe: () => T | undefined | false) => soon((progress) => progress.poll(10, probe));

export type Stage = Awaited<ReturnType<typeof openStage>>;
export type Witness = Awaited<ReturnType<Stage['openWitness']>>;

/** A private display with its ports, on which witness windows can be opened. */
export async function openStage() {
  const home = mkdtempSync(join(tmpdir(), 'x11-test-'));
  const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' };
  const session = await soon((progress) => openSession({ display: 'private', env }, progress));
  const ports = await soon((progress) => openX11(session, progress));
  return {
    ...ports,
    session,
    run: (program: string, ...args: string[]) =>
      execFileSync(program, args, { env: session.env, encoding: 'utf8', stdio: 'pipe' }),
    async openWitness(title = 'Witness') {
      const log = join(home, randomUUID());
      const { pid } = await soon((progress) =>
        createLauncher(session).launch('/usr/bin/python3', [SCRIPT, log, title], progress),
      );
      const window = () => ports.windows.list().find((candidate) => candidate.pid === pid) as NativeWindow;
      const { handle } = await until(() => window()?.active && window());
      let seen = 0;
      /** What has reached the window since the last call. */
      const events = async () => {
        await soon((progress) => ports.windows.drain(handle, progress));
        const lines = readFileSync(log, 'utf8').split('\n').slice(seen, -1);
        seen += lines.length;
        return lines.map((line) => JSON.parse(line));
      };
      await events();
      const pad = () => ({ x: window().bounds.x + 30, y: window().bounds.y + 300 });
      return {
        pid,
        handle,
        window,
        events,
        pad,
        text: async () => (await events()).findLast(({ kind }) => kind === 'text')?.text,
      };
    },
    async close() {
      ports.close();
      await session.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
