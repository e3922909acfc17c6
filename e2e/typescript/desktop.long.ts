import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { widgetsHome } from '../sequences/scripts.ts';
import {
  eventually,
  installedPackage,
  pathWithNode,
  start,
  startMcp,
  succeeded,
  temporaryHome,
} from '../support/index.ts';
import { home, workflowText } from './testing/project.ts';

test('the example is killed halfway through its table, and resumes with no row lost or repeated', async () => {
  const installed = await installedPackage();
  const { path, env } = temporaryHome({ PATH: pathWithNode(20) });
  cpSync(join(installed.root, 'examples/typescript/register'), join(path, 'register'), { recursive: true });
  const read = (name) => readFileSync(join(path, 'register', name), 'utf8');
  const rows = JSON.parse(read('people.json')).map(({ name, city, born }) => `${name} | ${city} | ${born}\n`);
  const enter = (...flags) =>
    start(installed.bin('terminator'), ['mcp', 'run', 'register', ...flags], { env, timeoutMs: 240_000 });

  const killed = enter();
  await killed.printed(/2\/6 rows entered/);
  killed.child.kill('SIGKILL');
  await killed.finished;
  expect(read('register.txt')).not.toBe(rows.join(''));
  expect(await succeeded(enter('--start-from-step', 'open').finished)).not.toContain('1/6 rows entered');
  expect(read('register.txt')).toBe(rows.join(''));
}, 600_000);

const OPEN = `async ({ desktop, context }) => {
  desktop.openApplication('widgets3');
  context.data.field = await desktop.locator('process:widgets3 >> role:Edit').first(30000);
}`;
const LENGTH = 4000;
const TYPE = `for (;;) try { context.data.field.typeText('ab'.repeat(${LENGTH / 2}), { useClipboard: false, clearBeforeTyping: false }) }
  catch { await desktop.delay(1).catch(() => {}) }`;
const WATCH = `async ({ context: { data } }) => {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 1500));
  await pause();
  const before = data.field.getValue().length;
  await pause();
  return { data: [before, data.field.getValue().length] };
}`;

test("a step's timeout ends its typing, though the step blocks and keeps trying", async () => {
  const type = `{ timeout: 4000, onError() {}, async execute({ desktop, context }) { ${TYPE} } }`;
  const { record } = home({ 'flow.ts': workflowText({ open: OPEN, type, watch: WATCH }) }, widgetsHome());
  const { data, results, had_errors } = await record('flow.ts');
  expect([had_errors, results[1].error, data.field]).toEqual([
    true,
    'Step timeout after 4000ms',
    '[Element]',
  ]);
  expect(data.watch[0]).toBeGreaterThan(0);
  expect(data.watch[1]).toBe(data.watch[0]);

  // The element was in the saved state.
  const { failure } = await record('flow.ts', '--start-from-step', 'watch');
  expect(failure.error).toContain('context.data.field held a live Element');
});

test('stop_execution ends its typing', async () => {
  const widgets = widgetsHome();
  const { env } = home(
    { 'flow.ts': workflowText({ open: OPEN, type: `async ({ desktop, context }) => { ${TYPE} }` }) },
    widgets,
  );
  const mcp = await startMcp({ env });
  try {
    const running = mcp.attempt('execute_sequence', { url: 'file://flow.ts' });
    await eventually(() => widgets.reports().length > 5);
    await mcp.call('stop_execution');
    expect((await running).json.status).toBe('cancelled');
    const reported = async () => (await mcp.call('delay', { delay_ms: 1500 }), widgets.reports().length);
    expect(await reported()).toBe(await reported());
  } finally {
    await mcp.close();
  }
});
