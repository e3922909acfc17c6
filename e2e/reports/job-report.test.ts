import { packageRoot } from '@terminator-kit/core';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { holdUntil, project } from '../jobs/testing/project.ts';
import { startReader } from './browser.ts';

let reader;
beforeAll(async () => (reader = await startReader()));
afterAll(() => reader.close());

describe('the example that checks an application on screen', () => {
  const p = project();
  let printed;
  beforeAll(async () => {
    cpSync(join(packageRoot(), 'examples/screen-check'), p.cwd, { recursive: true });
    p.commit();
    printed = await p.ok('run-workflow', 'split.workflow.yml', '--name', 'split');
  });

  test('finds the bug, has it repaired, and leaves nothing else in the checkout', async () => {
    expect(printed).toContain('The window showed "Each pays 12.50"');
    expect(await p.ok('diff', 'split', '--stat')).toMatch(/^ app\/__main__\.py .*\n 1 file changed/);
  });

  test('tells the agent the step, the selector, what was on screen and what the application wrote', () => {
    const issue = readFileSync(join(p.directoryOf('split'), 'repairs/1/issue.md'), 'utf8');
    for (const part of [
      'Failed step: Read the share (wait_for_element)',
      'check.yml:32',
      'Selector: role:Text && name:"Each pays 12.50"',
      'Text "Each pays 12.00": process:split-bill >> ',
      '[Window] Split the bill',
      'splitting 100.0 between 8',
    ])
      expect(issue).toContain(part);
    const [, screenshot] = /Screenshot: .*\/running\/split\/(.*\.png)$/m.exec(issue);
    expect(existsSync(join(p.directoryOf('split'), screenshot))).toBe(true);
  });

  test('has a report with the repair cycle, which CI reads as a pass', async () => {
    await p.ok('report', 'split');
    const report = await reader.open(join(p.cwd, 'split.report.html'));
    const rows = await report.rows();
    expect(rows.filter((row) => !row.startsWith(' '))).toEqual([
      'passed implement',
      'tolerated test',
      'repair Repair 1',
      'passed implement',
      'passed test',
    ]);
    expect(await report.texts('#failure h3')).toEqual(['test › Check on screen › 5. Read the share']);
    expect((await report.pictureWidths('#failure'))[0]).toBeGreaterThan(400);
    await p.ok('report', 'split', '--junit', 'run.xml');
    const { cases } = await reader.junit(join(p.cwd, 'run.xml'));
    expect(cases.filter((one) => /Agent|Read the share|^failure/.test(one))).toEqual([
      'ok Agent',
      'ok 5. Read the share',
    ]);
  });
});

test('each step gets its own log, of jobs side by side too, and secrets are masked', async () => {
  const p = project({
    'a.workflow.yml': `
jobs:
  left:
    steps:
      - { name: May fail, run: exit 1, continue-on-error: true }
      - name: Talk
        run: echo left one; echo > "$MARKS/left"; ${holdUntil('right')}; echo "left \${{ secrets.KEY }}"; exit 3
      - name: Later
        run: echo never
  right:
    steps:
      - name: Talk
        run: ${holdUntil('left')}; echo "right <u>one</u>"; echo > "$MARKS/right"
`,
  });
  const flags = ['--name', 'a', '--parallel', '2', '--secret', 'KEY=hunter2hunter2'];
  expect((await p.cli('run-workflow', 'a.workflow.yml', ...flags)).code).not.toBe(0);
  await p.ok('report', 'a', '-o', 'a.html', '--junit', 'a.xml');
  const report = await reader.open(join(p.cwd, 'a.html'));
  expect(await report.texts('#failure pre')).toEqual(['exited with code 3', 'left one\nleft ***']);
  expect(await report.texts('#timeline .passed .excerpt pre')).toEqual(['right <u>one</u>']);
  expect(p.read('a.html') + p.read('a.xml')).not.toContain('hunter2');
  expect((await reader.junit(join(p.cwd, 'a.xml'))).cases).toEqual([
    'ok May fail',
    'failure Talk',
    'skipped Later',
    'ok Talk',
  ]);
});

test("a group's members are its parts, and one that fails is one failure", async () => {
  const parallel = [
    { name: 'Good', run: 'true' },
    { name: 'Bad', run: 'false' },
  ];
  const p = project({
    'a.workflow.yml': JSON.stringify({ jobs: { a: { steps: [{ name: 'Both', parallel }] } } }),
  });
  await p.cli('run-workflow', 'a.workflow.yml', '--name', 'a');
  await p.ok('report', 'a', '--junit', 'a.xml');
  expect((await reader.junit(join(p.cwd, 'a.xml'))).cases).toEqual(['ok Good', 'failure Bad']);
  expect(await p.cli('report', 'a', '-o', 'a.workflow.yml')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('overwrite'),
  });
});

test('a run that is still going is reported as unfinished, and as no pass', async () => {
  const p = project({
    'a.workflow.yml': `jobs:\n  a:\n    steps:\n      - run: echo so far; ${holdUntil('end')}\n`,
  });
  const running = p.start('run-workflow', 'a.workflow.yml', '--name', 'a');
  try {
    await running.printed(/^so far/m);
    await p.ok('report', 'a', '-o', 'a.html', '--junit', 'a.xml');
  } finally {
    p.release('end');
    await running.finished;
  }
  const report = await reader.open(join(p.cwd, 'a.html'));
  expect(await report.texts('.verdict, #timeline pre')).toEqual(['unfinished', 'so far']);
  expect((await reader.junit(join(p.cwd, 'a.xml'))).failures).toBe(1);
});

test('a pass is shown with every change to the tests', async () => {
  const p = project({
    'w.yml': 'jobs: { work: { steps: [run: rm a.test.js b.test.js] } }',
    'a.test.js': 'one',
    'b.test.js': 'two',
  });
  await p.ok('run-workflow', 'w.yml', '--name', 'gutted');
  await p.ok('report', 'gutted', '-o', 'a.html');
  const report = await reader.open(join(p.cwd, 'a.html'));
  expect(await report.texts('.verdict, #caveats li')).toEqual([
    'passed',
    'Changed in the tests: a.test.js: the test file was deleted',
    'Changed in the tests: b.test.js: the test file was deleted',
  ]);
});

test("a called workflow's failure comes first, with its log", async () => {
  const p = project({
    'w.yml': 'jobs: { judge: { uses: ./inner.yml } }',
    'inner.yml': 'on: workflow_call\njobs: { unit: { steps: [run: echo THE CAUSE; exit 1] } }',
  });
  await p.cli('run-workflow', 'w.yml', '--name', 'call');
  await p.ok('report', 'call', '-o', 'a.html');
  const report = await reader.open(join(p.cwd, 'a.html'));
  expect(await report.texts('#failure h3, #failure .excerpt pre')).toEqual([
    'judge / unit › step 1',
    'THE CAUSE',
  ]);
});

test('a run directory in format 1 is still read', async () => {
  const p = project();
  const sample = new URL('fixtures/stored-run-v1', import.meta.url).pathname;
  cpSync(sample, join(p.registry, 'workspaces/default/error', basename(sample)), { recursive: true });
  await p.ok('report', basename(sample), '-o', 'a.html');
  const report = await reader.open(join(p.cwd, 'a.html'));
  expect(await report.rows()).toEqual(['failed check', ' failed Look', '  failed 1. Find it']);
  expect((await report.texts('#failure figcaption'))[0]).toContain('its file is gone');
});
