import { packageRoot } from '@terminator-kit/core';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning, project } from '../jobs/testing/project.ts';
import { eventually, npm, startHttpAgent, startMcp, succeeded } from '../support/index.ts';
import { home, workflowText } from './testing/project.ts';

const json = JSON.stringify;
const FOREVER = `async () => { fs.writeFileSync('pid', String(process.pid)); await new Promise(() => setInterval(() => {}, 50)) }`;

test.each([
  ['a syntax error', 'const a = 1;\nconst b = ;', /^flow.ts:2:11: SyntaxError: /],
  ['a name declared twice', 'let a = 1;\nlet a = 2;', /^flow.ts:2:\d+: SyntaxError: /],
  ['a throw', '\n\n  throw new Error("No licence");', /^flow.ts:3:9: No licence/],
  [
    'an unlisted package',
    'import a from "no-such-package"; a();',
    /^flow.ts:1:1: Cannot find module .*package.json/,
  ],
  ['no export', 'export const a = 1;', /^flow.ts: It exports no workflow/],
  ['an exit', 'process.exit(0);', /exited with code 0/],
  [
    'a run of its own',
    `${workflowText({ a: `() => fs.writeFileSync('ran', '')` })}\nvoid exports.default.run({});`,
    /^flow.ts:5:\d+: .*would run twice/,
  ],
])('%s in the file is refused with its place', async (_what, text, message) => {
  const { path, run } = home({ 'flow.ts': text });
  expect(await run('flow.ts')).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(existsSync(join(path, 'ran'))).toBe(false);
});

test.each([
  ['exits', '() => process.exit(0)', /exited with code 0/],
  ['leaves a rejection unhandled', `() => void Promise.reject(new Error('Lost'))`, /Lost/],
  ['never yields', '{ timeout: 50, execute() { for (;;); } }', /Step timeout after 50ms/],
  ['waits for nothing', '{ timeout: 50, execute: () => new Promise(() => {}) }', /Step timeout after 50ms/],
  [
    'misses its expectation',
    '{ execute() {}, expect: () => ({ message: "Empty" }) }',
    /Expectation failed: Empty/,
  ],
])('a step that %s fails the run', async (_what, step, error) => {
  expect(await home({ 'flow.ts': workflowText({ a: step }) }).record('flow.ts')).toMatchObject({
    status: 'failed',
    failure: { error: expect.stringMatching(error) },
  });
});

test.each([
  ['executed_with_warnings', 0],
  ['success', 0],
  ['user_input_required', 1],
  ['error', 1],
  ['unheard of', 1],
])('a handler that answers %s gives the exit code %i', async (status, code) => {
  const config = `input: z.object({}), onError: () => ({ status: '${status}', message: 'Handled' })`;
  const { stdout, ...ending } = await home({
    'flow.ts': workflowText({ a: '() => { throw 1 }' }, config),
  }).run('flow.ts');
  expect([ending.code, stdout]).toEqual([code, expect.stringMatching(/(SUCCESS|FAILURE): Handled/)]);
});

test.each(['SIGINT', 'SIGKILL', 'a timeout'])(
  "%s ends the workflow's process, and what it had saved stays",
  async (how) => {
    const { begin, read } = home({ 'flow.ts': workflowText({ a: '() => ({ kept: 1 })', b: FOREVER }) });
    const running = begin('flow.ts', '--json', ...(how === 'a timeout' ? ['--timeout', '5000'] : []));
    const pid = await eventually(() => Number(read('pid')) || undefined);
    if (how !== 'a timeout') running.child.kill(how);
    const { stdout } = await running.finished;
    await eventually(() => !isRunning(pid));
    expect(JSON.parse(read('.mediar/workflows/flow/state.json')).env.context.state).toEqual({ kept: 1 });
    if (how !== 'SIGKILL')
      expect(JSON.parse(stdout)).toMatchObject({
        status: how === 'SIGINT' ? 'cancelled' : 'failed',
        failure: { step_id: 'b' },
      });
  },
);

test("a resume reads Terminator's state, and follows a loop back past its start", async () => {
  const context = { data: {}, state: { turns: 1 }, variables: { upTo: 3 } };
  const { record } = home({
    'workflows/loop/terminator.ts': workflowText(
      {
        count: '({ context }) => ({ turns: context.state.turns + 1 })',
        again: `({ context, input }) => context.state.turns < input.upTo ? next('count') : { data: context.state.turns }`,
      },
      'input: z.object({ upTo: z.number() })',
    ),
    '.local/share/mediar/workflows/loop/state.json': json({
      last_step_id: 'count',
      env: { context, lastStepIndex: 0 },
    }),
  });
  expect((await record('workflows/loop', '--start-from-step', 'again')).data).toEqual({ again: 3 });
});

test('a large state is saved as its changes, and a killed step resumes from its last setState', async () => {
  const { begin, read, record } = home({
    'flow.ts': workflowText({
      read: `() => ({ rows: Array.from({ length: 20000 }, (_, n) => 'row ' + n), done: 0, scratch: 1 })`,
      tidy: '({ context }) => void delete context.state.scratch',
      work: `async ({ context, context: { state } }) => {
        if (state.done > 0) return { data: [state.done, state.rows.length, 'scratch' in state] };
        for (const done of [1, 2, 3, 4, 5, 6]) { context.setState({ done }); await new Promise((resolve) => setTimeout(resolve, 1)) }
        await new Promise(setImmediate);
        await (${FOREVER})();
      }`,
    }),
  });
  const running = begin('flow.ts');
  await eventually(() => read('pid') !== '');
  running.child.kill('SIGKILL');
  await running.finished;
  expect(read('.mediar/workflows/flow/changes.jsonl')).toContain('"done":6');
  expect((await record('flow.ts', '--start-from-step', 'work')).data).toEqual({ work: [6, 20000, false] });
});

test('a cron trigger is followed only on request', async () => {
  const config = `input: z.object({}), trigger: { type: 'cron', schedule: '* * * * * *' }`;
  const text = workflowText({ a: `() => fs.appendFileSync('ticks', 'x')` }, config);
  const { run, begin, read } = home({
    'flow.ts': text,
    'off.ts': text.replace("type: 'cron'", "type: 'cron', enabled: false"),
  });
  expect([(await run('flow.ts')).code, read('ticks')]).toEqual([0, 'x']);
  expect((await run('off.ts', '--schedule')).stderr).toContain('There is no schedule');
  const scheduled = begin('flow.ts', '--schedule');
  await eventually(() => read('ticks').length >= 3);
  await scheduled.stop();
});

test("a project's own packages are installed, and Terminator's never, even for one of those", async () => {
  const manifest = json({
    dependencies: { '@mediar-ai/workflow': '^0.24.0', helper: 'file:../helper-1.0.0.tgz' },
    devDependencies: { '@mediar-ai/cli': 'latest', modern: 'file:../modern', base: 'file:../base' },
  });
  const { path, env, record, run, read } = home({
    'helper/package.json': json({
      name: 'helper',
      version: '1.0.0',
      type: 'module',
      main: 'a.js',
      dependencies: { '@mediar-ai/workflow': '^0.24.0' },
    }),
    'helper/a.js': `import { createStep } from '@mediar-ai/workflow';
      export const made = (data) => createStep({ id: 'a', name: 'A', execute: () => ({ data }) });`,
    'modern/package.json': json({
      name: 'modern',
      version: '1.0.0',
      type: 'module',
      exports: { import: './a.js' },
    }),
    'modern/a.js': 'export default await Promise.resolve(7);',
    'base/package.json': json({ name: 'base', version: '1.0.0' }),
    'base/tsconfig.json': '{}',
    'flow/tsconfig.json': json({ extends: 'base/tsconfig.json' }),
    'flow/package.json': manifest,
    'flow/terminator.ts': `import { createWorkflow, z } from '@mediar-ai/workflow';
      import { made } from 'helper'; import seven from 'modern';
      export default createWorkflow({ input: z.object({}), steps: [made(seven)] });`,
  });
  env.npm_config_offline = 'true';
  await npm(['pack', './helper'], path);
  expect((await record('flow')).data).toEqual({ a: 7 });
  expect(await run('flow')).toMatchObject({ code: 0, stderr: '' });
  expect(read('flow/package.json')).toBe(manifest);
  expect(readdirSync(join(path, 'flow/node_modules')).sort()).toEqual([
    '.terminator-kit',
    'base',
    'helper',
    'modern',
  ]);
});

test('a project that asks for zod 4 gets its own, and its rows and secrets are still known', async () => {
  const { path, run, read } = home({
    'flow/package.json': json({ dependencies: { zod: '^4.0.0' } }),
    'flow/terminator.ts': `import { createStep, createWorkflow } from '@mediar-ai/workflow'; import { z } from 'zod';
      const input = z.object({ to: z.email(), n: z.number().default(2), pin: z.string(), login: z.object({ password: z.string() }) });
      export default createWorkflow({ input, variables: { pin: { secret: true } } })
        .step(createStep({ id: 'a', name: 'A', execute: ({ input }) => ({ data: [input.n + 1, input.pin, input.login.password] }) }));`,
    'rows.csv': 'to,n,pin\na@example.com,4,pin-90210\n',
  });
  mkdirSync(join(path, 'flow/node_modules'));
  symlinkSync(join(packageRoot(), 'node_modules/zod'), join(path, 'flow/node_modules/zod'));
  await succeeded(
    run('flow', '--each', 'rows.csv', '--inputs', json({ login: { password: 'open-sesame' } })),
  );
  expect(JSON.parse(read('rows.flow.results.jsonl')).output.data).toEqual({ a: [5, '***', '***'] });
  expect(read('rows.flow.results.jsonl')).not.toMatch(/90210|sesame/);
});

test('a read-only server does not even import one', async () => {
  const { path, env } = home({ 'flow.ts': `require('fs').writeFileSync('ran', '');` });
  const mcp = await startMcp({ env, args: ['--read-only'] });
  const { text } = await mcp.attempt('execute_sequence', { url: 'file://flow.ts' }).finally(mcp.close);
  expect([text, existsSync(join(path, 'ran'))]).toEqual([expect.stringContaining('read-only'), false]);
});

test('a sequence runs one as a step, and fails with it', async () => {
  const call = (n) => ({
    id: `n${n}`,
    tool_name: 'execute_sequence',
    arguments: { url: 'half', inputs: { n } },
  });
  const { record } = home({
    'half/terminator.ts': workflowText(
      { half: `({ input: { n } }) => { if (n % 2) throw new Error('Odd'); return { data: n / 2 } }` },
      'input: z.object({ n: z.number() })',
    ),
    'outer.json': json({ steps: [call(4), call(3)] }),
  });
  expect(await record('outer.json')).toMatchObject({
    env: { n4_result: [{ data: { half: 2 } }] },
    failure: { error: 'Odd', file: 'half/terminator.ts', line: 3 },
  });
});

test("a job's terminator/run step takes one, and tells where it failed", async () => {
  const uses = (id, n) => ({ id, uses: 'terminator/run', with: { sequence: 'half', inputs: json({ n }) } });
  const p = project({
    'half/terminator.ts': workflowText(
      { half: `({ input: { n } }) => { if (n % 2) throw new Error('Odd'); return { data: n / 2 } }` },
      'input: z.object({ n: z.number() })',
    ),
    'a.workflow.yml': json({
      jobs: {
        a: {
          steps: [
            uses('even', 4),
            { run: 'echo ${{ fromJSON(steps.even.outputs.parsed_output).data.half }} > "$MARKS/half"' },
            uses('odd', 3),
          ],
        },
      },
    }),
  });
  const { code, stdout, stderr } = await p.cli('run-workflow', 'a.workflow.yml');
  expect([code, p.mark('half')]).toEqual([1, '2\n']);
  expect(stdout + stderr).toContain('half/terminator.ts:3');
});

test("a throw in onSuccess names its line, and the report speaks in the workflow's terms", async () => {
  const config = `input: z.object({}), onSuccess() { throw new Error('Totals differ'); }`;
  const { run, read } = home({
    'flow.ts': workflowText(
      { a: `() => emit.screenshot('data:image/png;base64,iVBORw0KGgo=', 'The filled form')` },
      config,
    ),
  });
  expect((await run('flow.ts', '--report', 'report.html')).stdout).toMatch(/^Failed at flow.ts:2:\d+$/m);
  expect(read('report.html')).toContain('The filled form');
  expect(read('report.html')).not.toContain('Output parser');
});

test('onSuccess judges a resumed run too, but not one that ends at a step', async () => {
  const config = `input: z.object({}), onSuccess: () => ({ success: false, message: 'Totals differ' })`;
  const { record } = home({ 'flow.ts': workflowText({ a: '() => {}', b: '() => {}' }, config) });
  expect(await record('flow.ts', '--end-at-step', 'a')).toMatchObject({ status: 'success' });
  expect(await record('flow.ts', '--start-from-step', 'b')).toMatchObject({
    status: 'failed',
    message: 'Totals differ',
  });
});

test('--url runs one on that server', async () => {
  const { run, read } = home({
    'flow.ts': workflowText({ a: `() => fs.writeFileSync('where', process.env.WHERE)` }),
  });
  const server = await startHttpAgent({ env: { WHERE: 'the server' } });
  try {
    expect((await run('flow.ts', '--url', `${server.url}/mcp`)).code).toBe(0);
    expect(read('where')).toBe('the server');
  } finally {
    await server.stop();
  }
});
