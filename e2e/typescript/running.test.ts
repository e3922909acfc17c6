import { existsSync, globSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { startMcp } from '../support/index.ts';
import { home, workflowText } from './testing/project.ts';

test("a project written for Terminator runs unedited, with Bun's and tsx's habits", async () => {
  const dependencies = {
    '@mediar-ai/workflow': 'latest',
    '@mediar-ai/terminator': '^0.24',
    zod: '^3',
    typescript: '^5',
  };
  const { path, record } = home({
    'my flow/package.json': JSON.stringify({
      name: 'habits',
      version: '2.0.0',
      type: 'module',
      dependencies,
    }),
    'my flow/tsconfig.json': '{ /* aliases */ "compilerOptions": { "paths": { "@/*": ["./src/*"] }, } }',
    'my flow/src/terminator.ts': `\uFEFF#!/usr/bin/env bun\r
      import { createWorkflow, type Step } from '@mediar-ai/workflow';\r
      import { z } from 'zod';
      import { look } from '@/steps';
      const workflow = createWorkflow({ input: z.object({ who: z.string().default('Ada') }), steps: [look] });
      if (require.main === module || import.meta.main) throw new Error('It ran as a program');
      export default 'build' in workflow ? workflow.build() : workflow;`,
    'my flow/src/steps/index.ts': `export * from './look.js'; export { Shape } from './shapes';`,
    'my flow/src/steps/shapes.ts': `export interface Shape {} export enum Colour { Red = 'red' }
      export const waited = await Promise.resolve('waited');`,
    'my flow/src/steps/old.js': `module.exports = { folder: require('path').basename(__dirname) };`,
    'my flow/src/steps/rates.json': '{ "vat": 20 }',
    'my flow/src/steps/later.ts': `export default 'later';`,
    'my flow/src/steps/look.ts': `import { createRequire } from 'node:module';
      import { Desktop } from '@mediar-ai/terminator';
      import { kv } from '@mediar-ai/kv';
      import { createStep } from 'terminator-kit/workflow';
      import { Colour, Shape, waited } from './shapes';
      import old from './old';
      import rates from './rates.json';
      const require = createRequire(import.meta.url);
      export const look = createStep({ id: 'look', name: 'Look', async execute({ input, desktop }) {
        console.log('import.meta', { who: input.who });
        const { CI, TERMINATOR_WORKFLOW_ID } = process.env;
        return { data: [Colour.Red, waited, old.folder, rates.vat, (await import('./later')).default, CI, TERMINATOR_WORKFLOW_ID,
          desktop instanceof Desktop, typeof kv.get, require('@mediar-ai/workflow').createStep === createStep, __dirname, process.cwd()] };
      } });`,
  });
  const folder = join(path, 'my flow');
  const look = [
    'red',
    'waited',
    'steps',
    20,
    'later',
    'true',
    'my flow',
    true,
    'function',
    true,
    join(folder, 'src/steps'),
    folder,
  ];
  const expected = {
    status: 'success',
    metadata: { name: 'habits', version: '2.0.0' },
    parsed_output: { data: { look } },
    results: [{ step_id: 'look', status: 'success', logs: ["import.meta { who: 'Ada' }"] }],
  };
  expect(await record('my flow')).toMatchObject(expected);
  expect(existsSync(join(folder, 'node_modules'))).toBe(false);
});

test("a failure names the user's line, and the run resumes with its state and without its secret on disk", async () => {
  const { path, run, read, write } = home({
    'flow.ts': workflowText(
      {
        first: `({ input }) => (fs.appendFileSync('marks', 'first '), { since: new Date(5), url: 'x/' + input.password })`,
        second: `({ context }) => { console.log(context.state.url); context.setState({ tried: true }); fs.statSync('ready') }`,
        third: `({ context: { state } }) => fs.appendFileSync('marks', [state.since.getTime(), state.tried, state.url].join())`,
      },
      'input: z.object({ password: z.string() })',
    ),
  });
  const inputs = ['--inputs', '{"password": "hunter-2000"}'];
  const failed = await run('flow.ts', ...inputs, '--report', 'report.html', '--junit', 'junit.xml');
  const column = read('flow.ts').split('\n')[3].indexOf('statSync') + 1;
  expect(failed).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`Failed step: second at flow.ts:4:${column}\n`),
  });
  expect(failed.stdout).toContain('  | x/***\n');
  expect(read('junit.xml')).toMatch(/second.*<failure.*ENOENT/s);
  const written = globSync(['**/*', '.*/**/*'], { cwd: path }).filter((name) =>
    statSync(join(path, name)).isFile(),
  );
  expect(written).toContain('.mediar/workflows/flow/state.json');
  expect(written.filter((name) => read(name).includes('hunter-2000'))).toEqual([]);

  write('ready', '');
  expect((await run('flow.ts', '--start-from-step', 'second', ...inputs)).code).toBe(0);
  expect(read('marks')).toBe('first 5,true,x/hunter-2000');
});

test('rows are checked by the schema before any runs, and success({success: false}) fails one', async () => {
  const { run, read, write } = home({
    'pay/terminator.ts': workflowText(
      {
        pay: `({ input }) => input.amount > 9 ? success({ success: false, message: 'Too much' }) : fs.appendFileSync('paid', input.to)`,
      },
      'input: z.object({ to: z.string().email(), amount: z.number() })',
    ),
    'rows.csv': 'To,Amount\na@example.com,1\nnobody,2\n',
  });
  expect((await run('pay', '--each', 'rows.csv')).stderr).toContain('rows.csv:3:1: to: Invalid email');
  write('rows.csv', 'To,Amount\na@example.com,1\nb@example.com,10\n');
  expect((await run('pay/terminator.ts', '--each', 'rows.csv')).code).toBe(1);
  const results = read('rows.pay.results.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(results).toMatchObject([{ status: 'success' }, { status: 'failed', message: 'Too much' }]);
  expect(read('pay/paid')).toBe('a@example.com');
});

test('execute_sequence runs one, relays its events, and names the line of a mistake', async () => {
  const { path, env, write } = home({
    'flow/terminator.ts': workflowText({
      tell: `() => { emit.data('total', 3); emit.status('Busy'); emit.screenshot('data:image/png;base64,iVBORw0KGgo=') }`,
    }),
  });
  const mcp = await startMcp({ env });
  try {
    const loggers = [];
    mcp.client.fallbackNotificationHandler = async ({ params }) => void loggers.push(params.logger);
    const url = `file://${path}/flow`;
    const { json, content } = await mcp.attempt('execute_sequence', { url });
    expect(json).toMatchObject({
      status: 'success',
      last_step_id: 'tell',
      parsed_output: { success: true, data: {} },
    });
    expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/png' });
    expect(loggers).toEqual(['workflow', 'workflow.data', 'workflow.status', 'workflow.screenshot']);

    write('flow/terminator.ts', `import './a';`);
    write('flow/a.ts', `const a: number = 1;\nimport { b } from './missing';\nb();`);
    expect((await mcp.attempt('execute_sequence', { url })).text).toContain(
      "flow/a.ts:2:1: Cannot find module './missing'",
    );
  } finally {
    await mcp.close();
  }
});
