import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './setup/run.js';

const bin = (name) => join(root, 'node_modules', '.bin', name);

test('lint refuses an import against the layers, and koffi outside a driver', () => {
  const imports = [
    '@terminator-kit/core',
    '@terminator-kit/selector',
    'koffi',
    '../../selector/src/index.ts',
  ];
  const { stdout } = spawnSync(
    bin('eslint'),
    ['--format=json', '--stdin', '--stdin-filename=packages/mcp-server/src/sample.js'],
    { cwd: root, encoding: 'utf8', input: imports.map((name) => `import '${name}';\n`).join('') },
  );
  const rule = '@nx/enforce-module-boundaries';
  expect(
    JSON.parse(stdout)[0].messages.map(({ line, ruleId, severity }) => [line, ruleId, severity]),
  ).toEqual([
    [2, rule, 2],
    [3, rule, 2],
    [4, rule, 2],
  ]);
});

test('lint refuses export *', () => {
  const { stdout } = spawnSync(bin('eslint'), ['--stdin', '--stdin-filename=packages/core/src/sample.js'], {
    cwd: root,
    encoding: 'utf8',
    input: "export * from './errors.ts';\n",
  });
  expect(stdout).toContain('Name what you export');
});

test('lint refuses an import circle, even one that only a type closes', () => {
  const cwd = mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'circle-'));
  writeFileSync(join(cwd, 'a.ts'), "export { b } from './b.ts';");
  writeFileSync(join(cwd, 'b.ts'), "import type { A } from './a.ts';");
  const { status, stderr } = spawnSync(process.execPath, [join(root, 'tools/import-circles.ts'), '*.ts'], {
    cwd,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^Import circle: (a|b)\.ts → .\.ts → \1\.ts\n$/),
  ]);
});

test('the architecture page lists exactly the packages that there are', () => {
  const [, table] = readFileSync(join(root, 'docs/architecture.md'), 'utf8').split(
    /^## (?:Packages|One click)/m,
  );
  const listed = table.match(/^\| `[^|]*/gm).flatMap((cell) => cell.match(/[\w/-]+/g));
  const apps = readdirSync(join(root, 'apps')).map((name) => `apps/${name}`);
  expect(listed.sort()).toEqual([...readdirSync(join(root, 'packages')), ...apps].sort());
});
