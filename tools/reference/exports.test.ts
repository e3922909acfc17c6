import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../setup/run.js';

const ENTRIES = {
  'terminator-kit': 'sdk/src/entries/index.ts',
  'terminator-kit/jobs': 'job-tools/src/entries/jobs.ts',
  'terminator-kit/workflow': 'ts-workflow/src/entries/workflow.ts',
  'terminator-kit/kv': 'kv/src/entries/kv.ts',
};

const read = (...path: string[]) => readFileSync(join(root, ...path), 'utf8');
const sections = read('docs/reference/exports.md').split('\n## ').slice(1);
const listsOf = (entry: string) =>
  sections
    .find((text) => text.startsWith(`${entry}\n`))!
    .split('\n- ')
    .slice(1);

test('the page has a section for each entry that has declarations', () => {
  const typed = Object.entries<{ types?: string }>(JSON.parse(read('package.json')).exports)
    .filter(([, { types }]) => types)
    .map(([path]) => `terminator-kit${path.slice(1)}`);
  expect(typed.sort()).toEqual(Object.keys(ENTRIES).sort());
});

test.each(Object.entries(ENTRIES))('%s exports what the page names, and nothing else', (entry, file) => {
  const statements = read('packages', file).matchAll(/^export (?:(?:type )?\{([^}]*)\}|\w+ (\w+))/gm);
  const exported = [...statements].flatMap(([, list, one]) => one ?? list.match(/\w+(?=\s*(?:,|$))/g));
  const lists = [
    ...listsOf(entry),
    ...(entry === 'terminator-kit' ? listsOf(`${entry}/jobs`).slice(0, 2) : []),
  ];
  expect(exported.sort()).toEqual(
    lists
      .join()
      .match(/(?<=`)\w+(?=`)/g)!
      .sort(),
  );
});
