import { openVersions } from '@terminator-kit/workspace';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { project } from '../jobs/testing/project.ts';
import { temporaryFolder } from '../support/index.ts';

async function filesOf(directory: string, copy: string[] = []) {
  const { signal } = new AbortController();
  const versions = await openVersions({ directory, base: 'HEAD', copy, scratch: temporaryFolder(), signal });
  const folder = join(temporaryFolder(), 'copy');
  const listings = [];
  for (const which of ['base', 'work'] as const) {
    await versions.checkOut(which, folder);
    const names = readdirSync(folder).filter((name) => !name.startsWith('.git'));
    listings.push(names.map((name) => `${name}: ${readFileSync(join(folder, name), 'utf8').trim()}`));
  }
  return listings;
}

test('the working tree has what is uncommitted, and both have only the ignored files that are asked for', async () => {
  const p = project({ '.gitignore': '*.local\n', 'gone.txt': 'old' });
  for (const name of ['notes.txt', 'new.txt', 'a.local', 'b.local']) p.write(name, 'new');
  rmSync(join(p.cwd, 'gone.txt'));
  expect(await filesOf(p.cwd, ['a.*'])).toEqual([
    ['a.local: new', 'gone.txt: old', 'notes.txt: one'],
    ['a.local: new', 'new.txt: new', 'notes.txt: new'],
  ]);
});

test("edits that stand in for a commit's files, as in a hosted job, are edits", async () => {
  const p = project();
  p.write('notes.txt', 'two');
  p.git('add', '.');
  p.git('replace', 'HEAD', p.git('commit-tree', '-m', 'Stand-in', p.git('write-tree')));
  expect(await filesOf(p.cwd)).toEqual([['notes.txt: one'], ['notes.txt: two']]);
});
