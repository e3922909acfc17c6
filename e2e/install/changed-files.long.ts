import { commandPath, packageRoot } from '@terminator-kit/core';
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, run, start, startMcp, temporaryFolder, temporaryHome } from '../support/index.ts';

/** An installation whose files a test may change. */
function installation() {
  const root = temporaryFolder();
  for (const name of ['dist', 'LICENSE', 'package.json'])
    cpSync(join(packageRoot(), name), join(root, name), { recursive: true });
  symlinkSync(join(packageRoot(), 'node_modules'), join(root, 'node_modules'));
  const { env } = temporaryHome({ TMPDIR: temporaryFolder() });
  const parts = join(root, 'dist/commands');
  const cache = join(env.TMPDIR, `terminator-kit-code-${process.getuid()}`);
  return {
    root,
    env,
    parts,
    /** A command that lasts saves its compiled code once it holds its parts. */
    async removePartsOnceSettled() {
      await eventually(() => readdirSync(cache).length > 0);
      rmSync(parts, { recursive: true });
    },
    patch(text: string, replacement: string) {
      for (const file of readdirSync(parts).map((name) => join(parts, name)))
        writeFileSync(file, readFileSync(file, 'utf8').replace(text, replacement));
    },
    jobs: (...args: string[]) => run(process.execPath, [commandPath('workflow-mcp', root), ...args], { env }),
  };
}

test('a server goes on when an upgrade takes its parts away', async () => {
  const { root, env, removePartsOnceSettled } = installation();
  const server = await startMcp({
    command: [process.execPath, commandPath('terminator-mcp-agent', root)],
    env,
  });
  try {
    await removePartsOnceSettled();
    expect(await server.call('run_command', { run: 'echo on' })).toMatchObject({ stdout: 'on\n' });
  } finally {
    await server.close();
  }
});

test('so does a job', async () => {
  const { root, env, removePartsOnceSettled } = installation();
  const upload = { uses: 'actions/upload-artifact@v4', with: { name: 'go', path: 'go' } };
  const jobs = {
    wait: { steps: [{ run: 'echo waiting; until [ -e go ]; do sleep 0.05; done' }] },
    keep: { needs: 'wait', steps: [upload] },
  };
  writeFileSync(join(env.HOME, 'w.yml'), JSON.stringify({ jobs }));
  const job = start(process.execPath, [commandPath('workflow-mcp', root), 'run', 'w.yml'], { env });
  await eventually(() => job.output.stdout.includes('waiting'));
  await removePartsOnceSettled();
  writeFileSync(join(env.HOME, 'go'), 'now');
  expect(await job.finished).toMatchObject({ code: 0, stdout: expect.stringContaining('✔ keep') });
});

test('a part that is missing comes with advice', async () => {
  const { parts, jobs } = installation();
  for (const name of readdirSync(parts)) if (name.startsWith('statuses-')) rmSync(join(parts, name));
  expect(await jobs('list-workflow-statuses')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/statuses-\w+\.js is missing\. .* reinstall it\.\n$/),
  });
});

test('a patch of the same length is run, and a fault in it is told with its place', async () => {
  const { patch, jobs } = installation();
  expect((await jobs('--help')).stdout).toContain('Run a workflow file');
  patch('"Run a workflow file"', 'null.run_a_workflow_f');
  expect(await jobs('--help')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /^TypeError: .*run_a_workflow_f.*\n +at addEngineCommands \(.*\.js:\d+:\d+\)/,
    ),
  });
});
