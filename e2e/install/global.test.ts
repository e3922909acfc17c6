import { packageRoot } from '@terminator-kit/core';
import { join } from 'node:path';
import { npm, temporaryFolder } from '../support/index.ts';
import { runCalculator } from './calculator.ts';

test('built and installed globally, it runs the example on Node 20 and 24', async () => {
  const prefix = temporaryFolder();
  // From its cache Nx would put dist/ back file by file, under the tests that are running from it.
  await npm(['run', 'build', '--', '--skip-nx-cache'], packageRoot(), 20);
  await npm(['install', '--global', '--prefix', prefix, '.'], packageRoot(), 20);
  for (const node of [20, 24]) {
    const folder = join(prefix, 'lib/node_modules/terminator-kit');
    expect(await runCalculator(join(prefix, 'bin/terminator'), folder, node)).toContain('50');
  }
}, 500_000);
