import { Progress } from '@terminator-kit/core';
import fc from 'fast-check';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { commandLine, parseDesktopEntry } from './desktop-entries.ts';
import { createLauncher } from './launcher.ts';

const home = mkdtempSync(join(tmpdir(), 'launch test '));
const env = { HOME: home, PATH: `${home}/bin:/usr/bin:/bin`, XDG_DATA_DIRS: `${home}/system` };
const launcher = createLauncher({
  env,
  accessibilityBusAddress: '',
  private: false,
  wayland: false,
  close: async () => undefined,
});
const soon = <T>(work: (progress: Progress) => Promise<T>) => Progress.run({ timeoutMs: 30_000 }, work);
const ECHO = '#!/bin/sh\nprintf "[%s]" "$@" >&2\nexit 4\n';

function write(path: string, text: string) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), text, { mode: path.startsWith('bin/') ? 0o755 : 0o644 });
}

const runToEnd = (application: string, ...args: string[]) =>
  soon(async (progress) => {
    const launched = await launcher.launch(application, args, progress);
    await progress.poll(5, launched.exit);
    return launched;
  });

beforeAll(() => {
  for (const name of ['ledger', 'chromium', 'xdg-open']) write(`bin/${name}`, ECHO);
  const entry = (keys: string) =>
    `# A comment\n[Desktop Entry]\n${keys}\n\n[Desktop Action new]\nName=Other\nExec=false\n`;
  write('system/applications/org.shop.Books.desktop', entry('Name=Old\nExec=ledger system'));
  write(
    '.local/share/applications/org.shop.Books.desktop',
    entry(
      'Name=Shop Books\nName[de]=Bücher\nGenericName=Accounts\nStartupWMClass=Bk\nExec=ledger "a b" %U 5%% %i',
    ),
  );
  write('system/applications/tax.desktop', entry('Name=Tax\nGenericName=Accounts\nExec=gone'));
  write('system/applications/top-like.desktop', entry('Name=Monitor\nExec=ledger\nTerminal=true'));
  write('windows.desktop', `\uFEFF${entry('Name = Saved\nExec = ledger crlf').replaceAll('\n', '\r\n')}`);
  write('notes.txt', '');
});
afterAll(() => rmSync(home, { recursive: true }));

test.each([
  ['ledger', '[$(x) y]'],
  ['Ledger.exe', '[$(x) y]'],
  ['~/bin/ledger', '[$(x) y]'],
  ['~/windows.desktop', '[crlf][$(x) y]'],
  ...['org.shop.Books', 'shop books', 'Bücher', 'books'].map((name) => [name, '[a b][$(x) y][5%]']),
])('%s is launched with its arguments whole', async (name, received) => {
  const launched = await runToEnd(name, '$(x) y');
  expect([launched.exit(), launched.stderr()]).toEqual([4, received]);
});

test("an entry's windows may go by its class or name", async () => {
  expect((await runToEnd('books')).names).toEqual(['ledger', 'org.shop.Books', 'Bk', 'Shop Books']);
});

test('Chromium gets its accessibility switch', async () => {
  expect((await runToEnd('chromium')).stderr()).toContain('[--force-renderer-accessibility]');
});

test.each([
  ['Shop Boks', 'Did you mean "Shop Books"?'],
  ['Accounts', 'Several applications are called "Accounts"'],
  ['Tax', 'runs gone, which is not installed'],
  ['Monitor', 'is a terminal program'],
  ['~/notes.txt', 'is not an executable file'],
  ['~/absent', 'does not exist'],
  [' ', 'needs a name'],
])('%j is refused: %s', (name, message) => expect(runToEnd(name)).rejects.toThrow(message));

test('a process that detached itself still belongs to its launch', async () => {
  write('bin/forker', '#!/bin/sh\nsetsid sleep 60 &\necho $! >&2\n');
  const launched = await runToEnd('forker');
  const daemon = Number(launched.stderr());
  await soon((progress) => progress.poll(5, () => launched.owns(daemon)));
  expect(launched.owns(process.pid)).toBe(false);
  process.kill(daemon);
});

test('a file is opened by its absolute path, if it exists', async () => {
  const opened = await soon((progress) => launcher.open(join(home, 'bin/../notes.txt'), progress));
  await soon((progress) => progress.poll(5, opened.exit));
  expect(opened.stderr()).toBe(`[${home}/notes.txt]`);
  await expect(soon((progress) => launcher.open('--help', progress))).rejects.toMatchObject({
    code: 'NotFound',
  });
});

test('any quoted argument survives an Exec line', () => {
  const quote = (word: string) =>
    `"${word
      .replace(/["`$\\]/g, '\\$&')
      .replaceAll('\\', '\\\\')
      .replaceAll('%', '%%')}"`;
  fc.assert(
    fc.property(fc.array(fc.string(), { minLength: 1 }), (words) => {
      const keys = parseDesktopEntry(`[Desktop Entry]\nExec=${words.map(quote).join(' ')}`);
      expect(commandLine({ id: '', path: '', keys }, [])).toEqual(words);
    }),
    { seed: 3 },
  );
});
