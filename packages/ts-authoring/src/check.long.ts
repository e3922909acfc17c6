import { packageRoot } from '@terminator-kit/core';
import { mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { project, UPSTREAM_CONFIG } from './testing/projects.ts';

const WRONG = 'export const n: number = "";';
const RIGHT = 'export const n: number = 1;';
const ENTRY = "import { n } from './n'; export default n;";

test('a passed check stands until a file that it read changes', async () => {
  const { folder, write, beforeRun } = project({
    'tsconfig.json': UPSTREAM_CONFIG,
    'src/terminator.ts': ENTRY,
    'src/n.ts': RIGHT,
  });
  const checkedAt = () => statSync(join(folder, '.mediar/type-check.json')).mtimeMs;
  expect(await beforeRun()).toBe('');
  const first = checkedAt();
  expect([await beforeRun(), checkedAt()]).toEqual(['', first]);
  write('src/n.ts', WRONG);
  await expect(beforeRun()).rejects.toThrow(`${folder}/src/n.ts:1:14: TS2322`);
  await expect(beforeRun()).rejects.toThrow('TS2322');
  expect(
    readdirSync(folder, { recursive: true })
      .filter((name) => !name.startsWith('src'))
      .sort(),
  ).toEqual(['.mediar', '.mediar/type-check.json', 'tsconfig.json']);
});

test('a file that the workflow does not import fails the tool, and not the run', async () => {
  const { beforeRun, typecheck } = project({ 'tsconfig.json': {}, 'index.ts': RIGHT, 'draft.ts': WRONG });
  expect(await beforeRun()).toBe('');
  expect(await typecheck()).toMatchObject({ success: false, error_count: 1 });
});

test.each([
  ['its types are named and absent', { types: ['bun-types'] }, RIGHT],
  ["it uses Bun's globals", {}, 'export default Bun.file(import.meta.dir).text().then((text) => text);'],
  ["it imports Bun's modules", { strict: true }, "import { $ } from 'bun'; $`ls`.then((out) => out);"],
  ['import.meta has more there', { module: 'preserve' }, 'export default import.meta.dir;'],
  ['its imports break the rules of Node', { module: 'nodenext' }, ENTRY],
  ['it awaits at the top', { module: 'commonjs' }, 'export const one = await 1;'],
  ['an option is unknown', { noSuchOption: true }, RIGHT],
])('a project runs with a warning when %s', async (_why, compilerOptions, code) => {
  const { beforeRun } = project({
    'package.json': { type: 'module' },
    'tsconfig.json': { compilerOptions },
    'terminator.ts': code,
    'n.ts': RIGHT,
  });
  const warning = await beforeRun();
  expect(warning).toMatch(/^the types cannot be judged/);
  expect(await beforeRun()).toBe(warning);
});

test("Bun's import.meta does not excuse another error", async () => {
  const { beforeRun } = project({
    'tsconfig.json': { compilerOptions: { module: 'preserve' } },
    'terminator.ts': `console.log(import.meta.dir);\n${WRONG}`,
  });
  await expect(beforeRun()).rejects.toThrow(/^[^\n]*terminator.ts:2:14: TS2322[^\n]*$/);
});

test('a tsconfig is read as people save it, with what it extends', async () => {
  const { typecheck } = project({
    'tsconfig.json': '\ufeff// Ours\r\n{ "extends": "./config/base.json", }\r\n',
    'config/base.json': {
      compilerOptions: { composite: true, paths: { '~/*': ['../lib/*'] } },
      include: ['../lib'],
    },
    'lib/n.ts': RIGHT,
    // Not strict, as TypeScript 5 had it.
    'terminator.ts': "import { n } from '~/n'; export default (untyped) => n + untyped + process.pid;",
  });
  expect(await typecheck()).toMatchObject({ success: true, error_count: 0, errors: [] });
});

test("the project's own compiler is used, and a lone file is checked strictly", async () => {
  const { folder, typecheck } = project({ 'tsconfig.json': {}, 'terminator.ts': 'export default (x) => x;' });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(join(packageRoot(), 'node_modules/typescript'), join(folder, 'node_modules/typescript'));
  expect((await typecheck()).raw_output).toContain('TS7006');
  expect(
    (await project({ 'flow.ts': 'export default (x) => x;' }).typecheck('flow.ts')).raw_output,
  ).toContain('TS7006');
});
