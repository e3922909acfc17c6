import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { matchFolders } from './match-files.ts';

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
