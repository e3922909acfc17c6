import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { matchFiles, matchFolders } from './match-files.ts';

test.each([
  ['part-*', ['part-1', 'part-2']],
  ['**', ['logs (linux)', 'part-1', 'part-2']],
  ['{logs*,part-2}', ['logs (linux)', 'part-2']],
  ['!part-*', ['logs (linux)']],
  ['part-1', ['part-1']],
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
