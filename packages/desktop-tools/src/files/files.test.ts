import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { toolCaller } from '../testing/call-tool.ts';
import { fileTools } from './index.ts';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'file tools '))));
afterEach(() => rmSync(folder, { recursive: true }));

const call = toolCaller(fileTools, () => ({ directory: folder }));
const read = (name: string) => readFileSync(join(folder, name));
function put(files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

test('write_file makes folders, and read_file pages through at most 200 lines', async () => {
  const content = Array.from({ length: 250 }, (_, index) => `line ${index + 1}\n`).join('');
  await call('write_file', { path: 'b/c.txt', working_directory: 'a', content });
  expect(read('a/b/c.txt').toString()).toBe(content);
  expect(await call('read_file', { path: 'a/b/c.txt', limit: 999 })).toMatch(
    /\n200\tline 200\nContinue with offset 201\.$/,
  );
  expect(await call('read_file', { path: 'a/b/c.txt', offset: 250 })).toMatch(
    /250-250 of 250\n250\tline 250$/,
  );
  await expect(call('read_file', { path: 'a/b/c.txt', offset: 251 })).rejects.toThrow('ends at line 250');
});

test('a relative path needs a folder, and only plain text files are read', async () => {
  await expect(toolCaller(fileTools)('read_file', { path: 'a' })).rejects.toThrow('no folder to start from');
  await expect(toolCaller(fileTools)('glob_files', { pattern: '*' })).rejects.toThrow(
    'no folder to start from',
  );
  expect(await call('glob_files', { pattern: '**/sel*', working_directory: 'terminator-source' })).toBe(
    'reference/selectors.md',
  );
  put({ binary: Buffer.from([1, 0, 2]) });
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  await expect(call('read_file', { path: 'binary' })).rejects.toThrow('not a text file');
  await expect(call('read_file', { path: 'pipe' })).rejects.toThrow('not a plain file');
  await expect(call('write_file', { path: 'pipe', content: '' })).rejects.toThrow('not a plain file');
  await expect(call('read_file', { path: 'absent' })).rejects.toMatchObject({ code: 'NotFound' });
});

test.each<[string, (text: string) => Buffer]>([
  ['UTF-8', (text) => Buffer.from(text)],
  ['CRLF with a BOM', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16 LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16 BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('edit_file keeps a file in %s as it was saved', async (_, encode) => {
  put({ f: encode('café\none\ntwo\nend\n') });
  await call('edit_file', { path: 'f', old_string: 'one\ntwo', new_string: '$&\n2' });
  expect(read('f')).toEqual(encode('café\n$&\n2\nend\n'));
});

test('edit_file changes nothing when the text is absent or repeated, or the encoding unknown', async () => {
  put({ f: 'a a', latin: Buffer.from('caf\xe9 a', 'latin1') });
  const edit = { path: 'f', old_string: 'a', new_string: 'b' };
  await expect(call('edit_file', edit)).rejects.toThrow('2 times');
  await expect(call('edit_file', { ...edit, old_string: 'z' })).rejects.toThrow('is not in');
  await expect(call('edit_file', { ...edit, path: 'latin', old_string: 'c' })).rejects.toThrow(
    /latin:1:4: This is not UTF-8/,
  );
  expect(read('f').toString()).toBe('a a');
  await call('edit_file', { ...edit, replace_all: true });
  expect(read('f').toString()).toBe('b b');
});

describe('copy_content', () => {
  const two = { source_mode: 'lines', source_start_line: 2, source_end_line: 2 };
  const copy = (args: object) => call('copy_content', { source_path: 's', target_path: 't', ...args });
  beforeEach(() => put({ s: 'one\r\ntwo\r\nthree\r\n', t: 'a x\nb x' }));

  test.each([
    [{ source_mode: 'all', target_mode: 'append' }, 'a x\nb x\none\ntwo\nthree\n'],
    [
      { source_mode: 'pattern', source_start_pattern: 'tw', source_end_pattern: 'e', target_mode: 'prepend' },
      'two\nthree\na x\nb x',
    ],
    [{ ...two, target_mode: 'at_line', target_line: 2 }, 'a x\ntwo\nb x'],
    [{ ...two, target_mode: 'replace', target_pattern: 'b' }, 'a x\ntwo x'],
    [{ ...two, target_mode: 'after', target_pattern: 'a' }, 'a x\ntwo\nb x'],
    [{ ...two, target_mode: 'before', target_pattern: 'x', replace_all: true }, 'two\na x\ntwo\nb x'],
  ])('%j', async (args, expected) => {
    await copy(args);
    expect(read('t').toString()).toBe(expected);
  });

  test.each([
    [{ ...two, target_mode: 'after' }, 'needs "target_pattern"'],
    [{ ...two, target_mode: 'after', target_pattern: 'x' }, '2 times'],
    [{ ...two, source_end_line: 9, target_mode: 'append' }, 'ends at line 3'],
    [{ ...two, target_mode: 'at_line', target_line: 4 }, 'ends at line 2'],
  ])('refuses %j', async (args, message) => {
    await expect(copy(args)).rejects.toThrow(message);
    expect(read('t').toString()).toBe('a x\nb x');
  });
});

test('searches leave out hidden and git-ignored files', async () => {
  put({
    '.gitignore': 'out/\n',
    '.hidden.txt': 'hit',
    'out/o.txt': 'hit',
    'src/a.txt': '1\nHit\n3\n4\n5\nhit\n',
    'b.md': 'hit',
  });
  expect(await call('glob_files', { pattern: '**/*.txt' })).toBe('src/a.txt');
  expect(await call('glob_files', { pattern: join(folder, '**/*.txt') })).toBe(join(folder, 'src/a.txt'));
  expect(await call('grep_files', { pattern: '(?i)^hit', glob: '*.txt', context_lines: 1 })).toBe(
    'src/a.txt-1-1\nsrc/a.txt:2:Hit\nsrc/a.txt-3-3\n--\nsrc/a.txt-5-5\nsrc/a.txt:6:hit',
  );
  expect(await call('grep_files', { pattern: 'hit', max_results: 1 })).toMatch(/^b\.md:1:hit\nStopped at 1 /);
});

test('glob_files ignores what git ignores, from any folder of a repository', async () => {
  const names = ['a.log', 'keep.log', 'top', 'build/x', 'deep/er/top', 'deep/er/a.tmp', 'doc/a.md'];
  put({
    '.gitignore': '# logs\r\n*.log\r\n!keep.log\r\n/top\r\nbuild/\r\n',
    'a[1]/.gitignore': '!build/\n*.tmp\ndoc/*.md\nkeep.log\n',
    'b/.gitignore': '*\n!*/\n!*.md\n',
    ...Object.fromEntries(['', 'a[1]/', 'b/', 'c/'].flatMap((at) => names.map((name) => [at + name, '']))),
  });
  execFileSync('git', ['init', '--quiet', '--template='], { cwd: folder });
  for (const directory of ['.', 'a[1]', 'b', 'c/deep']) {
    const byGit = execFileSync('git', ['ls-files', '--others', '--exclude-per-directory=.gitignore'], {
      cwd: join(folder, directory),
      encoding: 'utf8',
    }).replace(/^.*\.gitignore\n/gm, '');
    expect(await call('glob_files', { pattern: '**', working_directory: directory })).toBe(byGit.trim());
  }
  expect(await call('glob_files', { pattern: 'build/*' })).toMatch(/^No file matches/);
});

test('glob_files lists 100 paths and counts the rest', async () => {
  put(Object.fromEntries(Array.from({ length: 103 }, (_, index) => [`f${index}`, ''])));
  expect(
    String(await call('glob_files', { pattern: '*' }))
      .split('\n')
      .slice(100),
  ).toEqual([expect.stringMatching(/^3 more/)]);
});

test('grep_files refuses a broken pattern and stops a runaway one', async () => {
  put({ f: `${'a'.repeat(60)}!` });
  await expect(call('grep_files', { pattern: '(' })).rejects.toMatchObject({ code: 'InvalidArgument' });
  expect(await call('grep_files', { pattern: '^(a+)+$' })).toBe('No line matches ^(a+)+$');
  await expect(call('grep_files', { pattern: '^(?=a)(a+)+$' })).rejects.toMatchObject({ code: 'Timeout' });
});

test('a glob that backtracks without end is stopped', async () => {
  put({ ['a'.repeat(80)]: '' });
  await expect(call('glob_files', { pattern: `${'*a'.repeat(12)}*b` })).rejects.toMatchObject({
    code: 'Timeout',
  });
});

test('half a character is not written as U+FFFD', async () => {
  put({ f: 'old' });
  await expect(call('write_file', { path: 'f', content: 'a\ud83d' })).rejects.toThrow('half of a character');
  await expect(call('edit_file', { path: 'f', old_string: 'o', new_string: '\ud83d' })).rejects.toThrow(
    'half of a character',
  );
  expect(read('f').toString()).toBe('old');
});
