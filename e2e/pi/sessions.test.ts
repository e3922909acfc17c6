import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { holdUntil, isRunning, TMUX_LAUNCH } from '../jobs/testing/project.ts';
import { temporaryFolder } from '../support/index.ts';
import { closeAll, installExtension, piProject, SCRIPTED, startPi } from './testing/pi-session.ts';

beforeAll(installExtension, 500_000);
afterEach(closeAll);

const held = `jobs: { work: { steps: [{ name: Hold, run: 'echo $$ > "$MARKS/$WORKFLOW_RUN_KEY"; ${holdUntil('go')}' }] } }`;
const failing = `jobs: { links: { steps: [{ name: Check anchors, run: 'echo broken anchor; test -e "$MARKS/mended"' }] } }`;

test('each session sees only its own runs, and a foreign key gets the bytes of an unknown one', async () => {
  const p = piProject({ 'w.yml': held }, { WORKFLOW_MCP_MAX_CONCURRENT: '1' });
  const [a, b] = await Promise.all([startPi(p), startPi(p)]);
  const probes = (runKey: string) => [
    ...['show', 'discard', 'follow', 'tail', 'open', 'stop', 'recover'].map((verb) => [
      `${verb}_workflow`,
      { runKey },
    ]),
    ...['pause', 'resume', 'stop'].map((action) => ['control_workflow', { runKey, action }]),
    ...['status', 'recovery-evidence', 'tail', 'follow', 'open', 'pause', 'resume', 'stop', 'recover'].map(
      (action) => ['workflow_run', { runKey, action }],
    ),
  ];
  const everyProbe = [...probes('alpha'), ...probes('by-hand'), ...probes('alphas')];
  const unknown = await b.calls(...everyProbe);
  for (const reply of unknown)
    expect(reply).toMatchObject({ isError: true, text: expect.stringContaining('There is no run') });

  await a.call('launch_workflow', { workflowPath: 'w.yml', name: 'alpha', env: { PI_SESSION_ID: b.id } });
  p.env.PI_SESSION_ID = b.id;
  const byHand = p.start('run-workflow', 'w.yml', '--name', 'by-hand');
  await p.marked('by-hand');
  expect(await b.calls(...everyProbe)).toEqual(unknown);

  const launches = await b.calls(
    ...['beta', 'gamma'].map((name) => ['launch_workflow', { workflowPath: 'w.yml', name }]),
  );
  expect(launches.map(({ isError }) => isError)).toEqual([false, true]);
  expect(launches[1].text).toContain('limit of 1');
  const keysOf = async (pi) =>
    JSON.parse(await pi.call('workflow_runs', {})).runs.map(({ runKey }) => runKey);
  expect([await keysOf(a), await keysOf(b)]).toEqual([['alpha'], ['beta']]);
  expect((await a.shows(/● alpha +work · Hold/)).match(/●/g)).toHaveLength(1);
  expect((await b.shows(/● beta +work · Hold/)).match(/●/g)).toHaveLength(1);

  p.release('go');
  expect((await byHand.finished).code).toBe(0);
  expect(await b.notice('beta')).toBe('Workflow run beta in workspace default completed.');
  await a.notice('alpha');
  expect([a.messages('workflow-run-finished').length, b.messages('workflow-run-finished').length]).toEqual([
    1, 1,
  ]);
  await b.hides('●');

  expect(await b.calls(['discard_workflow', { runKey: 'alpha' }])).toMatchObject([{ isError: true }]);
  expect(JSON.parse(await a.call('show_workflow', { runKey: 'alpha' })).jobs).toMatchObject([
    { name: 'work' },
  ]);
  for (const keys of [['Enter'], ['Down', 'Enter']]) {
    expect(p.directoryOf('alpha')).toBeDefined();
    const replies = await a.begin(['workflow_run', { action: 'discard', runKey: 'alpha' }]);
    await a.shows(/Discarding run alpha[^]*Keep it/);
    a.keys(...keys);
    await replies();
    await a.hides('Keep it');
  }
  expect(p.directoryOf('alpha')).toBeUndefined();
});

test('steps that finish in mid-turn are reported once, in order, and start no turn', async () => {
  const steps = `[{ name: One, run: '${holdUntil('busy')}' }, { name: Never, if: 'false', run: x }, { name: Two, run: 'true' }, { name: Last, run: 'echo > "$MARKS/last"; ${holdUntil('go')}' }]`;
  const p = piProject({ 'w.yml': `jobs: { publish: { steps: ${steps} } }` });
  const pi = await startPi(p);
  await pi.call('launch_workflow', { workflowPath: 'w.yml', name: 'docs' });
  await pi.shows(/\[docs\]: publish\s+STARTED::One/);
  const turn = await pi.begin(['bash', { command: `touch "$MARKS/busy"; ${holdUntil('free')}` }]);
  await pi.shows(/● docs +publish · Last/);
  expect(pi.messages('workflow-step')).toHaveLength(1);
  p.release('free');
  await turn();
  await pi.shows('STARTED::Last');
  expect(pi.logged('turn')).toHaveLength(2);

  await pi.command('/reload');
  await pi.notice('docs');
  const reports = pi.messages('workflow-step').map((text) => text.replace(/::\d+m?s::/, '::time::'));
  const expected = [
    'STARTED::One',
    'FINISHED::time::One',
    'STARTED::Two',
    'FINISHED::time::Two',
    'STARTED::Last',
    'FAILED::time::Last',
  ];
  expect(reports).toEqual(expected.map((line) => `[docs]: publish\n${line}`));
  await pi.call('workflow_runs', {});
  expect(pi.logged('context').at(-1).text).toMatch(/FINISHED::\w+::Two/);
  expect(pi.messages('workflow-run-finished')).toHaveLength(1);
});

test("failures and stops are told apart, and a closed session's failed runs pass to the one that recovers them", async () => {
  const p = piProject({
    'failing.yml': failing,
    'tmux-failing.yml': `${TMUX_LAUNCH}\n${failing}`,
    'held.yml': held,
    'tmux-held.yml': `${TMUX_LAUNCH}\n${held}`,
  });
  const [a, b] = await Promise.all([startPi(p), startPi(p)]);
  await a.call('launch_workflow', {
    workflowPath: 'failing.yml',
    name: 'docs',
    prompt: 'Publish the manual',
  });
  expect(await a.notice('docs')).toMatch(
    /^Workflow run docs in workspace default ended in error\.\nFailed job: links \(step: Check anchors\)\nError: .*do not choose.*tail_workflow.*recover_workflow.*and stop/s,
  );
  expect(a.logged('turn')).toHaveLength(2);
  expect(await a.call('tail_workflow', { runKey: 'docs' })).toContain('broken anchor');
  await a.call('launch_workflow', { workflowPath: 'tmux-failing.yml', name: 'site' });
  await a.notice('site');

  await a.calls(
    ...[
      ['held.yml', 'halted'],
      ['held.yml', 'inside'],
      ['tmux-held.yml', 'outside'],
    ].map(([workflowPath, name]) => ['launch_workflow', { workflowPath, name }]),
  );
  await a.call('stop_workflow', { runKey: 'halted' });
  const stopped = await a.notice('halted');
  expect(stopped).toContain('was stopped');
  expect(stopped).not.toMatch(/error|Failed job|recover/i);

  const [inside, outside] = [Number(await p.marked('inside')), Number(await p.marked('outside'))];
  await a.quit();
  expect(p.record('inside')).toMatchObject({ stage: 'error', outcome: 'interrupted' });
  expect([isRunning(inside), isRunning(outside)]).toEqual([false, true]);

  const [evidence, tail] = await b.calls(
    ['workflow_run', { action: 'recovery-evidence', runKey: 'docs' }],
    ['tail_workflow', { runKey: 'docs' }],
  );
  expect(evidence.text).toMatch(
    /"failedJob": "links".*changelog\.md.*Publish the manual.*"status":"failed"/s,
  );
  expect(tail.isError).toBe(true);
  p.release('mended');
  await b.call('recover_workflow', { runKey: 'docs' });
  expect(await b.notice('docs')).toContain('completed');
  expect(await b.call('tail_workflow', { runKey: 'docs' })).toContain('success');
  expect(b.messages('workflow-step').join()).not.toContain('FAILED');

  await b.command('/workflow recover');
  expect(await b.shows('default/site: failed in links')).not.toContain('outside');
  b.keys('Down', 'Down', 'Enter');
  expect(await b.notice('site')).toContain('completed');
  expect(p.record('site')).toMatchObject({ env: { PI_SESSION_ID: b.id }, launcher: { type: 'tmux' } });

  await p.ok('stop-workflow', 'outside');
  await p.finished('outside');
  const resumed = await startPi(p, { folder: a.folder, flags: ['--continue'] });
  await resumed.notice('outside');
  expect(resumed.messages('workflow-run-finished').map((text) => text.split(' ')[2])).toEqual([
    'docs',
    'site',
    'halted',
    'inside',
    'outside',
  ]);
});

test('workflow mode starts off, and hides only the workflow tools', async () => {
  const pi = await startPi(piProject({}, { WORKFLOW_MCP_MODE: '' }));
  const activeTools = async () => {
    await pi.call('bash', { command: 'true' });
    return pi.logged('turn').at(-1).text.split(' ');
  };
  const own = await activeTools();
  expect(own.join()).not.toContain('workflow');
  await pi.command('/workflow on');
  await pi.shows('Workflow mode is on');
  expect(await activeTools()).toHaveLength(own.length + 16);
  await pi.command('/workflow ');
  await pi.shows('Workflow mode is off');
  expect(await activeTools()).toEqual(own);
});

test('as a step of a workflow, Pi is reminded to decide, and is then ended', async () => {
  const folder = temporaryFolder();
  writeFileSync(
    join(folder, 'reminded.json'),
    JSON.stringify([['bash', { command: 'workflow-mcp step complete --summary done' }]]),
  );
  const command = JSON.stringify(`pi --no-session ${SCRIPTED.join(' ')} {{ prompt | shell }}`);
  const steps = '[{ prompt: hello, interactiveRun: [{ command: pi }] }]';
  const p = piProject(
    { 'w.yml': `${TMUX_LAUNCH}\ncommands: { pi: { run: ${command} } }\njobs: { a: { steps: ${steps} } }` },
    { SCRIPT_FOLDER: folder },
  );
  await p.ok('run-workflow', 'w.yml', '--name', 'agent');
  expect((await p.finished('agent')).outcome).toBe('success');
});

test('the workflow that init writes drives the real Pi', async () => {
  const folder = temporaryFolder();
  const command = 'echo 42 | tee answer.txt "$WORKFLOW_RUN_DIR/summary.md"; workflow-mcp step complete';
  writeFileSync(join(folder, '1.json'), JSON.stringify([['bash', { command }]]));
  const p = piProject({}, { SCRIPT_FOLDER: folder });
  await p.ok('init', 'w.yml', '--runner', 'pi', '--test', 'grep 42 answer.txt');
  const scripted = p.read('w.yml').replace(/( +)agent: pi\n/, `$&$1args: ${JSON.stringify(SCRIPTED)}\n`);
  p.write('w.yml', scripted);
  await p.ok('run-workflow', 'w.yml', '--name', 'task', '-p', 'Task: go 1');
  expect(readFileSync(join(p.record('task').worktreePath, 'answer.txt'), 'utf8')).toBe('42\n');
});

test('a dry launch gives the plan, and a stop that was meant to be dry is refused', async () => {
  const p = piProject({
    'app/w.yml': `jobs: { work: { steps: [{ run: 'pwd > "$MARKS/where"; ${holdUntil('go')}' }] } }`,
  });
  const pi = await startPi(p);
  const launch = { workflowPath: 'w.yml', cwd: 'app', name: 'docs' };
  expect(await pi.call('launch_workflow', { ...launch, dryRun: true })).toMatch(/^Dry run of w\./);
  expect(await p.statuses()).toEqual([]);
  await pi.call('launch_workflow', launch);
  expect(await p.marked('where')).toBe(`${p.cwd}/app`);
  const [refused] = await pi.calls(['workflow_run', { runKey: 'docs', action: 'stop', dryRun: true }]);
  expect(refused).toMatchObject({
    isError: true,
    text: expect.stringContaining('"dryRun" goes only with recover'),
  });
  p.release('go');
  expect((await p.finished('docs')).outcome).toBe('success');
});
