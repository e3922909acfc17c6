import { chmodSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runBin, temporaryFolder, temporaryHome } from '../support/index.ts';

test("a command's compiled code is reused, mended when damaged, and kept only in a private folder", async () => {
  const { env } = temporaryHome({ TMPDIR: temporaryFolder() });
  const folder = join(env.TMPDIR, `terminator-kit-code-${process.getuid()}`);
  const files = () => readdirSync(folder).map((name) => join(folder, name));
  const runs = async () =>
    expect((await runBin('workflow-mcp', ['--help'], { env })).stdout).toContain('Usage');
  await runs();
  const [first] = files();
  const { mtimeMs, size } = statSync(first);
  await runs();
  expect(statSync(first).mtimeMs).toBe(mtimeMs);

  for (const file of files()) truncateSync(file, statSync(file).size >> 1);
  await runs();
  expect(statSync(first).size).toBeGreaterThan(size >> 1);

  // As a power cut may leave it: of the right length, with a hole.
  for (const file of files()) writeFileSync(file, readFileSync(file).fill(0, 64));
  await runs();

  for (const file of files()) rmSync(file);
  chmodSync(folder, 0o777);
  await runs();
  expect(files()).toEqual([]);
});
