import { packageRoot, packageVersion } from '@terminator-kit/core';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { installedPackage, NODES, run, startMcp, succeeded } from '../support/index.ts';
import { envOn, runCalculator } from './calculator.ts';

let installed;
beforeAll(async () => (installed = await installedPackage()), 400_000);

test('it holds every file that its manifest names, the licences of what it bundles, and no source', () => {
  const { bin, exports, pi } = JSON.parse(readFileSync(join(installed.root, 'package.json'), 'utf8'));
  const named = JSON.stringify([bin, exports, pi]).match(/dist\/[^"]+/g);
  expect(named.filter((file) => !existsSync(join(installed.root, file)))).toEqual([]);
  expect(
    readdirSync(installed.root).filter((name) => ['packages', 'apps', 'tools', 'e2e'].includes(name)),
  ).toEqual([]);
  const notices = readFileSync(join(installed.root, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  expect(notices).toMatch(/^express \S+ \(MIT\)\n\n.*MIT License/m);
  expect(notices).not.toContain('licence not declared');
});

test.each(['terminator', 'terminator-cli', 'terminator-mcp-agent', 'terminator-kit', 'workflow-mcp'])(
  'the bin %s starts on Node 20',
  async (name) => {
    expect(await succeeded(run(installed.bin(name), ['--version'], { env: envOn(20) }))).toContain(
      packageVersion(),
    );
  },
);

test.each([20, 24])('it runs the calculator example on Node %i', async (node) => {
  expect(await runCalculator(installed.bin('terminator'), installed.root, node)).toContain('50');
});

test("the SDK's client does a sum through it on Node 20", async () => {
  const mcp = await startMcp({ command: [installed.bin('terminator-kit')], env: envOn(20) });
  try {
    await mcp.call('open_application', { app_name: 'galculator' });
    await mcp.call('type_into_element', { process: 'galculator', text_to_type: '42+8' });
    await mcp.call('click_element', { selector: 'process:galculator >> role:Button && name:=' });
    expect((await mcp.call('get_window_tree', { process: 'galculator' })).ui_tree).toMatch(/\[Text\] 50\b/);
  } finally {
    await mcp.close();
  }
});

test('init makes a TypeScript workflow whose types check, and which runs on Node 20', async () => {
  const options = { cwd: mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'init ')), env: envOn(20) };
  await succeeded(run(installed.bin('terminator'), ['init', 'demo', '--skip-install'], options));
  const ran = await run(installed.bin('terminator'), ['mcp', 'run', 'demo', '--no-log'], options);
  expect(ran).toMatchObject({ stdout: expect.stringMatching(/SUCCESS[^]*Hello, world/), stderr: '' });
  expect(existsSync(join(options.cwd, 'demo/.mediar/type-check.json'))).toBe(true);
});

describe('the library, compiled against its declarations', () => {
  const folder = () => join(installed.project, 'typed');

  beforeAll(async () => {
    cpSync(new URL('fixtures', import.meta.url), folder(), { recursive: true });
    const modules = join(packageRoot(), 'node_modules');
    const flags = [
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2023',
      '--lib',
      'es2023',
      '--types',
      'node',
    ];
    const args = [
      join(modules, 'typescript/bin/tsc'),
      ...flags,
      '--typeRoots',
      join(modules, '@types'),
      'sum.mts',
      'sum.cts',
      'workflow-types.mts',
    ];
    await succeeded(run(process.execPath, args, { cwd: folder() }));
  });

  test.each([
    ['sum.mjs', 20],
    ['sum.cjs', 20],
    ['sum.mjs', 24],
    ['sum.cjs', 24],
  ])('%s does a sum on Node %i', async (script, node) => {
    expect(await succeeded(run(NODES[node], [join(folder(), script)], { env: envOn(node) }))).toMatch(
      /\[Text\] 50\b/,
    );
  });
});
