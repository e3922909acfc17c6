import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Each may import only those before it. The files at the top come first. */
const STAGES = ['.', 'screen', 'find', 'render', 'observe', 'input', 'controls'];

const root = dirname(fileURLToPath(import.meta.url));
const stageOf = (path) => dirname(path).split(sep)[0];
const sources = readdirSync(root, { recursive: true })
  .filter((path) => path.endsWith('.ts') && !/\.test\.ts$|^testing|^index\.ts$/.test(path))
  .map((path) => {
    const text = readFileSync(join(root, path), 'utf8');
    const imports = [...text.matchAll(/from '(\.[^']+)'/g)].map(([, to]) => join(dirname(path), to));
    return { path, stage: stageOf(path), text, imports };
  });

const pathsWhere = (test) => sources.filter(test).map(({ path }) => path);

test('every folder is a stage, and imports between the stages run one way', () => {
  expect(new Set(sources.map(({ stage }) => stage))).toEqual(new Set(STAGES));
  const isLater = (to, stage) => STAGES.indexOf(stageOf(to)) > STAGES.indexOf(stage);
  expect(pathsWhere(({ imports, stage }) => imports.some((to) => isLater(to, stage)))).toEqual([]);
});

test('only input/ reaches the keyboard and pointer, or performs an action', () => {
  const sends = /\binputOf\b|\bas Driver\b|\btree\.perform\b/;
  expect(pathsWhere(({ stage, text }) => stage !== 'input' && sends.test(text))).toEqual([]);
  expect(readFileSync(join(root, 'index.ts'), 'utf8')).not.toMatch(sends);
});

test("a platform's own word for a role is only ever shown", () => {
  expect(pathsWhere(({ text }) => /nativeRole(?!: 'drawn')/.test(text))).toEqual([
    join('render', 'tree-format.ts'),
  ]);
});
