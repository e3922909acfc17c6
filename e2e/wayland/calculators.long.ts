import { packageRoot } from '@terminator-kit/core';
import { join } from 'node:path';
import { CALCULATORS, coldSum, numbersShown } from '../desktop/testing/sums.ts';
import { run, succeeded } from '../support/index.ts';
import { allowInput, startMutter, type WaylandDesktop } from './testing/compositors.ts';

let desktop: WaylandDesktop;

beforeEach(async () => void (desktop = await startMutter().then(allowInput)));
afterEach(() => desktop.close());

test('`npm start` shows its sum on mutter', async () => {
  const cwd = packageRoot();
  const shown = await succeeded(
    run(process.execPath, [join(cwd, 'tools/start.js')], { cwd, env: desktop.env }),
  );
  process.stderr.write(shown);
  expect(shown).toContain('42 + 8 = 50');
});

test.each(CALCULATORS)('%s adds by clicks and keys on mutter', async (app) => {
  const tree = await coldSum(app, [1770, 7011], ['click_element', 'type_into_element'], desktop.env);
  expect(numbersShown(tree)).toContain('8781');
});
