import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runBin, temporaryFolder, temporaryHome } from '../support/index.ts';

test('doctor starts a private display where one is asked for, and finds it working', async () => {
  const { code, stdout } = await runBin('terminator', ['doctor', '--json']);
  const { ready, checks } = JSON.parse(stdout);
  expect(checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(checks.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['Display', 'Accessibility bus', 'OCR', 'Browser']),
  );
  expect([code, ready]).toEqual([0, true]);
});

test('doctor fails with the install command for what is missing', async () => {
  const { code, stdout } = await runBin('terminator', ['doctor'], {
    env: temporaryHome({ PATH: temporaryFolder() }).env,
  });
  expect(stdout).toMatch(/warn +OCR +missing tesseract.*\n.*apt-get install tesseract-ocr/);
  expect(stdout).toMatch(/FAIL +Desktop session .*\n.*apt-get install xvfb dbus openbox/);
  expect(code).toBe(1);
});

test('doctor blames a missing temporary folder, and not the desktop', async () => {
  const { env } = temporaryHome({ TMPDIR: `/tmp/missing-${process.pid}` });
  const { code, stdout } = await runBin('terminator', ['doctor'], { env });
  expect(stdout).toMatch(/FAIL +Desktop session .*missing-.*\n.*TMPDIR/);
  expect(code).toBe(1);
});

test('setup runs the package manager only when it may, and reports its failure', async () => {
  const bin = temporaryFolder();
  writeFileSync(join(bin, 'apt-get'), '#!/bin/sh\necho "installer got: $*"\nexit 100\n', { mode: 0o755 });
  writeFileSync(join(bin, 'sudo'), '#!/bin/sh\nexec "$@"\n', { mode: 0o755 });
  const { env } = temporaryHome({ PATH: bin });
  expect((await runBin('terminator', ['setup'], { env })).stdout).not.toContain('installer got');
  const { code, stdout } = await runBin('terminator', ['setup', '--yes'], { env });
  expect(stdout).toContain('installer got: install --yes xvfb dbus openbox tesseract-ocr python3');
  expect(stdout).toMatch(/FAIL +Installation +\S+ ended with exit code 100/);
  expect(code).toBe(1);
});

describe('doctor --self-test', () => {
  const outcomes = (stdout: string) =>
    JSON.parse(stdout)
      .checks.filter(({ name }) => /^(Calculator|Editor)/.test(name))
      .map(({ name, status }) => `${name} ${status}`);

  test('drives a calculator and an editor, and leaves no file behind', async () => {
    const { env } = temporaryHome({ TMPDIR: temporaryFolder() });
    const { code, stdout } = await runBin('terminator', ['doctor', '--self-test', '--json'], { env });
    expect(outcomes(stdout)).toEqual([
      ...['open', 'add', 'screenshot', 'close'].map((step) => `Calculator: ${step} ok`),
      ...['open', 'type', 'save', 'close'].map((step) => `Editor: ${step} ok`),
    ]);
    expect([code, readdirSync(env.TMPDIR)]).toEqual([0, [`terminator-kit-code-${process.getuid()}`]]);
  });

  test('fails, with what each application said, when they do not start', async () => {
    const bin = temporaryFolder();
    for (const name of ['galculator', 'mousepad'])
      writeFileSync(join(bin, name), `#!/bin/sh\necho ${name} is broken >&2\nexit 3\n`, { mode: 0o755 });
    const { env } = temporaryHome({ PATH: `${bin}:${process.env.PATH}` });
    const { code, stdout } = await runBin('terminator', ['doctor', '--self-test'], { env });
    expect(stdout).toMatch(/^ok +Version +terminator-kit \S+ on Linux/);
    expect(stdout).toMatch(
      /FAIL +Calculator: open +LaunchFailed: .*\n.*\n +galculator is broken\nFAIL +Editor: open/,
    );
    expect(code).toBe(1);
  });
});
