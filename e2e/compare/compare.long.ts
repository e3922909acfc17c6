import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning, project } from '../jobs/testing/project.ts';
import { startReader } from '../reports/browser.ts';
import { startBin, temporaryFolder } from '../support/index.ts';
import { awaiting, DESK, OPEN, SEND, sequence, typing } from './testing/desk.ts';

function desk(files = {}) {
  const p = project({ ...DESK, ...files }, { TMPDIR: temporaryFolder() });
  const begin = (...args) =>
    startBin('terminator', ['compare', '--base', 'main', ...args], {
      env: p.env,
      cwd: p.cwd,
      timeoutMs: 300_000,
    });
  const leftBehind = () => readdirSync(p.env.TMPDIR).filter((name) => name.includes('compare'));
  return { ...p, begin, leftBehind, compare: (...args) => begin(...args).finished };
}

test('a change that does not show exits with 0, though the application saves state and shows its folder', async () => {
  const p = desk();
  p.write('notes.txt', 'edited\n');
  p.write('new.yml', sequence([OPEN, SEND]));
  const status = p.git('status', '--porcelain', '--ignored');
  const build = 'sleep 600 & echo $! >> "$MARKS/servers"; cat notes.txt >> "$MARKS/built"';
  const { code, stdout } = await p.compare('new.yml', '--build', build);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/send {2}\(same\)\nNothing differs in 2 steps\.\n$/),
  ]);
  expect(p.mark('built')).toBe('one\nedited\n');
  expect(p.mark('servers').trim().split('\n').map(Number).map(isRunning)).toEqual([false, false]);
  expect([p.git('status', '--porcelain', '--ignored'), p.leftBehind()]).toEqual([status, []]);
}, 500_000);

test('the page keeps secrets out of its text and its pictures, and markup as text', async () => {
  const p = desk();
  const markup = '<img src=x onerror=alert(1)>';
  p.write('ui.txt', `Posted\n${markup}\n`);
  const steps = [OPEN, typing('Token', '{{token}}'), typing('PIN', '{{pin}}'), SEND];
  p.write('s.yml', sequence(steps, { variables: { token: { secret: true }, pin: {} } }));
  const inputs = JSON.stringify({ token: 'hunter2-swordfish', pin: 'opensesame' });
  const { code, stdout, stderr } = await p.compare(
    's.yml',
    '--inputs',
    inputs,
    '--html',
    'out.html',
    '--json',
  );
  expect(code).toBe(1);
  expect(stdout + stderr + p.read('out.html')).not.toMatch(/hunter2|swordfish|opensesame/);

  const reader = await startReader();
  try {
    const { page, texts, fetched } = await reader.open(join(p.cwd, 'out.html'));
    const added = `Added: CheckBox "${markup}"`;
    expect(await texts('.compared[open] .differences li')).toEqual([
      added,
      'Text "Sent ***" → "Posted ***"',
      added,
    ]);
    expect(fetched()).toEqual([]);
    const echo = JSON.parse(stdout).steps[3].differences.find(({ what }) => what === 'name').workBox;
    const shades = await page.evaluate(({ x, y, width, height }) => {
      const image = [...document.images].at(-1);
      const pen = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
      pen.drawImage(image, 0, 0);
      return [...new Set(pen.getImageData(x, y, width, height).data)];
    }, echo);
    expect(shades).toEqual([0x70, 0xff]);
  } finally {
    await reader.close();
  }
}, 500_000);

test('a TypeScript workflow is compared step by step', async () => {
  const p = desk();
  p.write('ui.txt', 'Posted\n');
  p.write(
    'flow.ts',
    `import { createStep, createWorkflow, z } from 'terminator-kit/workflow';
const step = (id, execute) => createStep({ id, name: id, execute });
export default createWorkflow({ name: 'Send', input: z.object({}), steps: [
  step('open', async ({ desktop }) => void (await desktop.run('/usr/bin/python3 desk.py > /dev/null 2>&1 &'), await desktop.locator('role:Button && name:Send').first(30000))),
  step('send', async ({ desktop }) => void (await desktop.perform("click_element", ${JSON.stringify(SEND.arguments)}))),
] });`,
  );
  const { code, stdout } = await p.compare('flow.ts');
  expect(stdout).toMatch(/open {2}\(same\)\n.*send {2}\(differs: 1 new\)\n +Text "Sent" → "Posted"/);
  expect([code, stdout]).toEqual([1, expect.stringContaining('in 1 of 2 steps')]);
}, 500_000);

test('what cannot be compared exits with 2, and says why', async () => {
  const p = desk({ 's.yml': sequence([OPEN]), 'fails.yml': sequence([OPEN, awaiting('Never', 200)]) });
  p.write('own.yml', sequence([{ ...OPEN, arguments: { app_name: join(p.cwd, 'desk.py') } }]));
  const link = join(temporaryFolder(), 'desk');
  symlinkSync(join(p.cwd, 'desk.py'), link);
  p.write('linked.yml', sequence([{ ...OPEN, arguments: { ...OPEN.arguments, arguments: [link] } }]));
  for (const [args, reason] of [
    [['linked.yml'], 'and not the version under test'],
    [['fails.yml'], 'the sequence fails on both'],
    [['s.yml', '--build', 'echo no compiler; exit 3'], 'ended with code 3:\nno compiler'],
    [['s.yml', '--build', 'sleep 600', '--timeout', '500'], 'The build timed out'],
    [['s.yml', '--base', 'mian'], '"mian" is not a commit'],
    [['own.yml'], `leads into ${p.cwd}`],
    [['missing.yml'], 'missing.yml'],
    [['s.yml', '--html', 's.yml'], 'would overwrite'],
  ]) {
    const { code, stdout, stderr } = await p.compare(...args);
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(reason)]);
  }
}, 500_000);

test('an interruption is no verdict, and leaves nothing', async () => {
  const hold = { tool_name: 'run_command', arguments: { run: 'echo $$ > "$MARKS/held"; exec sleep 600' } };
  const p = desk({ 's.yml': sequence([OPEN, hold]) });
  const started = p.begin('s.yml', '--html', 'out.html');
  const held = Number(await p.marked('held'));
  started.child.kill('SIGINT');
  expect((await started.finished).code).toBe(2);
  expect([isRunning(held), p.leftBehind()]).toEqual([false, []]);
  expect(p.read('out.html')).toContain('not compared');
}, 500_000);

test("an approval shows a job's comparison, which is with where the worktree began", async () => {
  const p = desk({
    's.yml': sequence([OPEN, SEND]),
    'w.yml': `worktree: true
jobs:
  work:
    steps:
      - run: echo "Posted $WORD" > ui.txt; git -c user.name=A -c user.email=a@example.com commit -qam Reword
        env: { WORD: '\${{ secrets.WORD }}' }
      - { id: screens, uses: terminator/compare, with: { sequence: s.yml } }
      - approve: { file: '\${{ steps.screens.outputs.summary }}', message: 'They are \${{ steps.screens.outputs.status }}' }
      - { uses: terminator/compare, with: { sequence: s.yml, expect: same } }`,
  });
  const secret = ['--secret', 'WORD=swordfish'];
  const cli = (...args) =>
    startBin('workflow-mcp', args, { env: p.env, cwd: p.cwd, timeoutMs: 300_000 }).finished;
  expect((await cli('run-workflow', 'w.yml', '--name', 'x', ...secret)).code).toBe(3);
  expect(await p.ok('show', 'x')).toMatch(
    /summary\.txt:.*Text "Sent" → "Posted \*\*\*".*They are different/s,
  );
  expect(existsSync(join(p.directoryOf('x'), 'comparisons/1/report.html'))).toBe(true);
  expect(await cli('approve', 'x', ...secret)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('the screens should be same'),
  });
}, 500_000);
