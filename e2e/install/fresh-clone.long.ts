import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installInto, npm, packInto, run, succeeded, temporaryFolder } from '../support/index.ts';
import { envOn, runCalculator } from './calculator.ts';
import { freshCheckout } from './checkout.ts';

const SOURCES = {
  'a tarball': () => packInto(temporaryFolder()),
  'a git URL': async () => `git+file://${await freshCheckout()}`,
};

describe.each(Object.keys(SOURCES))('installed from %s', (source) => {
  let spec;
  beforeAll(async () => (spec = await SOURCES[source]()), 300_000);

  test.each([20, 24, 26])(
    'on Node %i, it drives the calculator and runs a job',
    async (node) => {
      const project = temporaryFolder();
      await installInto(project, spec, node);
      const bin = (name) => join(project, 'node_modules/.bin', name);
      const folder = join(project, 'node_modules', 'terminator-kit');
      expect(existsSync(join(folder, 'dist', 'index.d.ts'))).toBe(true);
      expect(await runCalculator(bin('terminator'), folder, node)).toContain('50');

      writeFileSync(join(project, 'job.yml'), 'jobs: { say: { steps: [{ run: node -v > said }] } }');
      await succeeded(
        run(bin('workflow-mcp'), ['run-workflow', 'job.yml'], { cwd: project, env: envOn(node) }),
      );
      expect(readFileSync(join(project, 'said'), 'utf8')).toMatch(new RegExp(`^v${node}\\.`));
    },
    500_000,
  );
});

test('installed globally from a git URL, it fetches what it builds with', async () => {
  const prefix = temporaryFolder();
  await npm(['install', '--global', '--prefix', prefix, `git+file://${await freshCheckout()}`], prefix, 20);
  const folder = join(prefix, 'lib/node_modules/terminator-kit');
  expect(await runCalculator(join(prefix, 'bin/terminator'), folder, 20)).toContain('50');
}, 600_000);

test('npm start in a fresh clone on Node 20 does all the set-up, and the second time none', async () => {
  const checkout = await freshCheckout();
  // Its own home would lose this machine's npm settings, so only the data folder is moved.
  Object.assign(process.env, { XDG_DATA_HOME: temporaryFolder(), TERMINATOR_HEADLESS: 'true' });
  expect(await npm(['start'], checkout, 20)).toContain('42 + 8 = 50');
  const changed = () =>
    ['dist', 'node_modules/.package-lock.json'].map((name) => statSync(join(checkout, name)).mtimeMs);
  const before = changed();
  expect(await npm(['start'], checkout, 20)).toContain('42 + 8 = 50');
  expect(changed()).toEqual(before);
}, 600_000);

test('npm test in a fresh clone on Node 20 runs the tests on the Node that it has just installed', async () => {
  // This suite uses `fs.globSync`, which Node 20 lacks.
  const suite = 'packages/workflow/src/plan/file-schema.test.ts';
  delete process.env.TEST_SUITE;
  const report = await npm(['--silent', 'test', '--', '--json', suite], await freshCheckout(), 20);
  expect(report).toContain('"numPassedTestSuites":1');
}, 600_000);
