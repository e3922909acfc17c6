import * as toolkit from '@actions/glob';
import fc from 'fast-check';
import { mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { matchFiles, matchFolders, matchPaths } from './match-files.ts';

test.each([
  ['part-*', ['part-1', 'part-2']],
  ['**', ['logs (linux)', 'part-1', 'part-2']],
  ['{logs*,part-2}', ['logs (linux)', 'part-2']],
  ['!part-*', ['logs (linux)']],
  ['part-1', ['part-1']],
  ['* (linux)', ['logs (linux)']],
  ['part-@(1|3)', ['part-1']],
  ['../*', []],
])('%s picks folders by their own names', (pattern, expected) => {
  const parent = mkdtempSync(join(tmpdir(), 'folders-'));
  for (const name of ['part-1/part-3', 'part-2', 'logs (linux)'])
    mkdirSync(join(parent, name), { recursive: true });
  const found = matchFolders(parent, pattern);
  rmSync(parent, { recursive: true });
  expect(found).toEqual(expected);
});

test('a walk ends at links that loop', () => {
  const root = mkdtempSync(join(tmpdir(), 'loops-'));
  for (const name of ['a', 'b']) mkdirSync(join(root, name));
  writeFileSync(join(root, 'a/lock'), '');
  for (const [link, target] of Object.entries({ 'a/up': '..', 'a/b': '../b', 'b/a': '../a' }))
    symlinkSync(target, join(root, link));
  const found = matchFiles(root, ['**/lock']);
  rmSync(root, { recursive: true });
  expect(found).toContain(join(root, 'a/lock'));
  expect(found.length).toBeLessThan(10);
});

test('patterns find what the Actions toolkit finds, in its order', async () => {
  const root = mkdtempSync(join(tmpdir(), 'globs (x)-'));
  const folders = ['a', '(shop)', 'App (x64)', '{a,b}', 'c++', '@s', '.h', 'a|b', 'a[', '$x^'];
  const files = ['b', 'b.js', '!n', '+(b)', '.env'];
  for (const folder of [...folders, 'a/a', 'a/(shop)']) {
    mkdirSync(join(root, folder));
    for (const file of files) writeFileSync(join(root, folder, file), '');
  }
  const part = fc.constantFrom(...folders, ...files, '*', '**', '*.js', '?', '[ab]', '[!a]', '*(b)', '(*)');
  const line = fc
    .tuple(fc.constantFrom('', '', '!', '!!'), fc.array(part, { minLength: 1, maxLength: 3 }), fc.boolean())
    .map(([sign, parts, slash]) => [sign, `${parts.join('/')}${slash ? '/' : ''}`]);
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 2 }), async (lines) => {
      const ours = lines.map(([sign, path]) => `${sign}./${path}`);
      const theirs = async (implicitDescendants) => {
        const text = lines.map(([sign, path]) => `${sign}${root}/${path}`).join('\n');
        return (await toolkit.create(text, { implicitDescendants })).glob();
      };
      // It throws where a pattern takes a file for a folder.
      const found = await theirs(true).catch(() => fc.pre(false));
      const expected = found.filter((path) => statSync(path).isFile());
      const order = (paths) => (lines.length === 1 ? paths : paths.toSorted());
      expect(order(matchFiles(root, ours))).toEqual(order(expected));
      if (!ours.some((pattern) => pattern.includes('**')))
        expect(matchPaths(root, ours).sort()).toEqual((await theirs(false)).sort());
    }),
    { seed: 20, numRuns: 80 },
  );
  rmSync(root, { recursive: true });
});
