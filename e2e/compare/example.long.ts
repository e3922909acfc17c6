import { entryPath, packageRoot } from '@terminator-kit/core';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { personAtDesktop } from '../recorder/testing/person.ts';
import { startReader } from '../reports/browser.ts';
import { run, succeeded, temporaryFolder, temporaryHome } from '../support/index.ts';

const demo = join(packageRoot(), 'examples/show-a-bug/demo.sh');

function folderOfCommands() {
  const bin = temporaryFolder();
  for (const name of ['terminator', 'workflow-mcp']) {
    const script = `#!/bin/sh\nexec '${process.execPath}' '${entryPath(name)}' "$@"\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  return bin;
}

test('with no desktop, the demo stops with advice that can be followed', async () => {
  const { env } = temporaryHome({ PATH: `${folderOfCommands()}:${process.env.PATH}` });
  const { code, stderr } = await run('bash', [demo, 'shop'], { env });
  expect(stderr).toContain('Set DISPLAY');
  expect(stderr).not.toContain('TERMINATOR_HEADLESS');
  expect(code).toBe(1);
});

test('a recording of a planted bug becomes a merged fix, with its screen diff', async () => {
  const bin = folderOfCommands();
  const person = await personAtDesktop();
  const cwd = join(person.home, 'tea shop');
  const env = { ...person.env, PATH: `${bin}:${person.env.PATH}` };
  const printed = await succeeded(run('bash', [demo, cwd], { env, timeoutMs: 550_000 })).finally(
    person.close,
  );
  expect(printed).toMatch(
    /Summary of compare:.*Text "Total 30\.00" → "Total 27\.00".*Run fix-coupon passed/s,
  );

  const inProject = (program, ...args) => succeeded(run(program, args, { env, cwd }));
  expect(await inProject('git', 'show', '--format=%s', '--name-only')).toBe(
    'Accept a coupon in small letters\n\ncoupon.yml\nprices.py\n',
  );
  expect(await inProject('git', 'status', '--porcelain')).toBe('');
  expect(await inProject('python3', '-c', 'import prices; print(prices.total(4, "tea10"))')).toBe('27.0\n');
  expect(readFileSync(join(cwd, 'coupon.yml'), 'utf8')).toMatch(/tea10.*click_element.*Total 27\.00/s);

  const reader = await startReader();
  try {
    for (const file of ['fix-coupon.report.html', 'screens.html']) {
      const page = await reader.open(join(cwd, file));
      expect(await page.texts('.compared[open] .differences li')).toEqual([
        'Text "No coupon" → "10% off"',
        'Text "Total 30.00" → "Total 27.00"',
      ]);
      expect(await page.texts('.compared[open] .outline')).toEqual(['1', '2', '1', '2']);
      expect((await page.pictureWidths('.compared[open]')).map((width) => width >= 320)).toEqual([
        true,
        true,
      ]);
      expect((await page.texts('.compared .excerpt li'))[0]).toContain('Open since');
      expect(page.fetched()).toEqual([]);
    }
  } finally {
    await reader.close();
  }
}, 600_000);
