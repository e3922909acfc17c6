import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { installedPackage, pathWithNode, run, succeeded } from '../support/index.ts';
import { project } from './testing/project.ts';

test('from the installed package, the shipped example fails, is triaged, repaired and merged', async () => {
  const installed = await installedPackage();
  const p = project({}, { PATH: pathWithNode(20) });
  cpSync(join(installed.root, 'examples/jobs'), p.cwd, { recursive: true });
  p.commit();
  const cli = (...args: string[]) => succeeded(run(installed.bin('workflow-mcp'), args, p));
  await cli('doctor', '.', '--strict');
  await cli('run-workflow', 'fix.workflow.yml', '--name', 'slugs', '-p', 'Drop punctuation from slugs');
  expect(await cli('logs', 'slugs')).toMatch(
    /first attempt.*AssertionError.*Wrote diagnosis.*Followed the diagnosis.*2 checks passed/s,
  );
  expect((await run('node', ['check.mjs'], p)).code).toBe(1);
  expect(await cli('diff', 'slugs', '--stat')).toMatch(/slug\.mjs.*1 file changed/s);
  await cli('merge', 'slugs');
  await succeeded(run('node', ['check.mjs'], p));
}, 500_000);
