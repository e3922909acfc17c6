import { Progress } from '@terminator-kit/core';
import { without } from '@terminator-kit/process';
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../host/programs.ts';
import { openX11 } from '../x11/open-x11.ts';
import { findDesktop } from './find-desktop.ts';
import { openSession } from './open-session.ts';
import { PRIVATE_MARK, type Session, type SessionOptions } from './session.ts';

const home = mkdtempSync(join(tmpdir(), 'session test '));
const bare = { HOME: home, PATH: process.env.PATH };
const soon = <T>(work: (progress: Progress) => Promise<T>) => Progress.run({ timeoutMs: 30_000 }, work);
const open = (options: SessionOptions) => soon((progress) => openSession(options, progress));
const programs: ChildProcess[] = [];
let first: Session;
let second: Session;

/** Leaves a program on the display whose environment is that of a login, or else what `changes` make of it. */
async function logIn({ env }: Session, changes = {}) {
  const program = spawn('cat', { env: { ...without(env, [PRIVATE_MARK]), ...changes } });
  programs.push(program);
  // At 'spawn' the kernel may not have laid out its environment yet.
  program.stdin.write('running');
  await once(program.stdout, 'data');
}

beforeAll(async () => {
  [first, second] = await Promise.all([
    open({ display: 'private', env: bare }),
    open({ env: { ...bare, TERMINATOR_HEADLESS: 'True', DISPLAY: ':none' } }),
  ]);
});
afterEach(() => Promise.all(programs.splice(0).map((program) => program.kill() && once(program, 'exit'))));
afterAll(async () => {
  await Promise.all([first.close(), second.close()]);
  rmSync(home, { recursive: true });
});

describe('a private display', () => {
  test('is apart from others, and admits only its own cookie', async () => {
    expect(first.env.DISPLAY).not.toBe(second.env.DISPLAY);
    expect(first.accessibilityBusAddress).not.toBe(second.accessibilityBusAddress);
    expect(process.env[PRIVATE_MARK]).not.toBe(first.env[PRIVATE_MARK]);
    const env = { ...first.env, XAUTHORITY: second.env.XAUTHORITY };
    await expect(soon((progress) => openX11({ env }, progress))).rejects.toThrow('refused us');
  });

  test("is never taken for the user's desktop", async () => {
    await expect(open({ display: 'current', env: bare })).rejects.toThrow('no desktop session');
    await logIn(first, { XDG_SESSION_TYPE: 'tty' });
    expect(findDesktop(bare, home)).toBeUndefined();
  });

  test('names every missing program in one install command', async () => {
    await expect(open({ display: 'private', env: { ...bare, PATH: home } })).rejects.toMatchObject({
      code: 'MissingDependency',
      hint: expect.stringMatching(/apt-get install xvfb dbus openbox$/),
    });
  });

  test('that fails to start says why, and leaves nothing', async () => {
    const bin = mkdtempSync(join(home, 'bin'));
    for (const name of ['Xvfb', 'dbus-daemon']) symlinkSync(findProgram(name, bare)!, join(bin, name));
    writeFileSync(join(bin, 'openbox'), `#!/bin/sh\necho "broken in $${PRIVATE_MARK}" >&2\nexit 3\n`, {
      mode: 0o755,
    });
    const { message } = await open({ display: 'private', env: { ...bare, PATH: bin } }).catch(
      (error) => error,
    );
    expect(message).toContain('openbox could not start a private display: it ended with exit code 3');
    const folder = /broken in (.+)/.exec(message)![1]!;
    expect(existsSync(folder)).toBe(false);
    expect(
      spawnSync('sh', ['-c', 'grep -lszF "$0" /proc/[0-9]*/environ', folder], { encoding: 'utf8' }).stdout,
    ).toBe('');
  });
});

describe("the user's desktop", () => {
  test.each([
    ['only HOME and PATH', () => bare],
    ['DISPLAY and nothing more', () => ({ ...bare, DISPLAY: first.env.DISPLAY })],
  ])('is found with %s', async (_, env) => {
    await logIn(first);
    const session = await open({ env: env() });
    expect(session).toMatchObject({
      private: false,
      wayland: false,
      accessibilityBusAddress: first.accessibilityBusAddress,
    });
    (await soon((progress) => openX11(session, progress))).close();
  });

  test('is not guessed among several, or swapped for a hidden one under another HOME', async () => {
    await logIn(first);
    expect(() => findDesktop({ HOME: '/elsewhere' }, home)).toThrow(
      `has a desktop session on ${first.env.DISPLAY}`,
    );
    await logIn(second);
    await expect(open({ env: bare })).rejects.toMatchObject({
      message: expect.stringContaining('several desktop sessions'),
      hint: expect.stringContaining('"env"'),
    });
  });

  test('without a working bus says what to set', async () => {
    const env = { ...bare, DISPLAY: first.env.DISPLAY, XDG_RUNTIME_DIR: home };
    await expect(open({ env })).rejects.toThrow('No session bus was found');
    await expect(
      open({ env: { ...env, DBUS_SESSION_BUS_ADDRESS: 'unix:path=/nonexistent/bus' } }),
    ).rejects.toMatchObject({
      hint: expect.stringContaining('DBUS_SESSION_BUS_ADDRESS'),
    });
  });
});
