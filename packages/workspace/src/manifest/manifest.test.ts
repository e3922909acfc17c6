import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readManifest, updateManifest } from './manifest.ts';

let run: string;
beforeEach(() => {
  run = mkdtempSync(join(tmpdir(), 'manifest-'));
  cpSync(join(import.meta.dirname, 'fixtures/format-1.json'), join(run, '.run/manifest.json'));
});
afterEach(() => rmSync(run, { recursive: true }));

test('format 1 opens, and an update keeps the rest of it', () => {
  const stored = readManifest(run);
  expect(stored).toMatchObject({
    repository: '/home/me/project',
    brought: { '.env': expect.stringMatching(/^file:/), node_modules: 'link:/home/me/project/node_modules' },
    judges: ['test'],
    judged: { test: { branch: 'worktree/retries', files: { 'retry.js': expect.any(String) } } },
    ended: true,
  });
  updateManifest(run, () => ({ leftOut: ['run.log'] }));
  expect(readManifest(run)).toEqual({ ...stored, leftOut: ['run.log'] });
});

test.each([
  ['{"formatVersion":2}', 'newer release'],
  ['{"formatVersion":1,', 'damaged'],
  ['[]', 'damaged'],
])('%s is refused', (text, reason) => {
  writeFileSync(join(run, '.run/manifest.json'), text);
  expect(() => readManifest(run)).toThrow(reason);
});
