// `npm test`: runs this system's suite. The plain one drives Linux applications.
// It is started through a second `npm run`: the first shell remembers the `node` from before set-up added ours.
import { spawnSync } from 'node:child_process';

const args = process.argv.slice(2);
if (process.platform === 'win32') await import(new URL('../e2e/windows/run.ts', import.meta.url).href);
else if (process.platform === 'linux' && args.length === 0 && !process.env.TEST_SUITE) {
  const { status } = spawnSync('nx', ['run-many', '-t', 'test', '--output-style=static'], {
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
} else {
  if (process.platform === 'darwin') process.env.TEST_SUITE ??= 'macos';
  process.env.NODE_ENV ??= 'test';
  await (await import('jest')).run(args);
}
