import { entryPath } from '@terminator-kit/core';
import { WorkflowTerminalService } from '@terminator-kit/job-runner';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, run, startMcp, succeeded, temporaryFolder } from '../support/index.ts';
import { holdUntil, project, type Project, standIn, TMUX_LAUNCH } from './testing/project.ts';

const PROMPT = `it's "quoted" $(touch "$MARKS/executed") {{ x }} {name}\nsecond line;`;
const typing = `
max-workflows: 1
jobs:
  talk:
    steps:
      - name: Listen
        interactiveRun: |
          printf '%s\\n' "$WORKFLOW_CONTEXT|$GIVEN|$INHERITED|$TMUX_PANE" > "$MARKS/seen"
          echo listening
          read -r line
          printf '%s\\n' "$line" > "$MARKS/typed"
`;

let p: Project;
afterEach(() => p.tmux('kill-server'));

const serve = () =>
  startMcp({ command: [process.execPath, entryPath('workflow-mcp'), 'mcp-serve'], env: p.env, cwd: p.cwd });

test("launch-command moves a run into tmux with its prompt and environment, but not the caller's pane", async () => {
  p = project({ 'w.yml': TMUX_LAUNCH + typing }, { TMPDIR: temporaryFolder() });
  p.tmux('new-session', '-d', '-s', 'My-run-id', 'cat');
  Object.assign(p.env, { INHERITED: 'host', TMUX_PANE: '%99' });
  const printed = await p.ok(
    'run-workflow',
    'w.yml',
    '--name',
    'My run $(id)',
    '-p',
    PROMPT,
    '--env',
    'GIVEN=a b',
  );
  expect(printed).toContain('workflow-mcp logs my-run-id --workspace default --follow');
  const seen = await p.marked('seen');
  const record = p.record('my-run-id');
  expect(record.launcher).toMatchObject({ type: 'tmux', sessionName: 'My-run-id-2' });
  expect(seen).toBe(`${PROMPT}|a b|host|${record.launcher.paneId}`);
  expect(await p.cli('run-workflow', 'w.yml')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('max-workflows'),
  });
  expect(readdirSync(p.env.TMPDIR).filter((name) => name.startsWith('workflow-mcp'))).toEqual([]);

  const terminal = new WorkflowTerminalService();
  await eventually(async () => (await terminal.screen(record)).join('\n').includes('listening'));
  for (const text of ['-x Enter 漢;', '\\;', '\r']) await terminal.write(record, text);
  expect(await p.marked('typed')).toBe('-x Enter 漢;\\;');
  expect((await p.finished('my-run-id')).outcome).toBe('success');
  expect(readdirSync(p.marks)).not.toContain('executed');
});

test('a launch-command that fails is reported with its output, and --skip-launch avoids it', async () => {
  p = project({
    'w.yml': 'launch-command: echo no terminal here >&2; exit 3\njobs: { a: { steps: [{ run: "true" }] } }',
  });
  expect(await p.cli('run-workflow', 'w.yml')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/exit code 3\nno terminal here/),
  });
  expect(await p.statuses()).toEqual([]);
  await p.ok('run-workflow', 'w.yml', '--skip-launch');
});

test('inside cmux, launch-process opens a workspace that runs the command', async () => {
  p = project({}, { CMUX_WORKSPACE_ID: 'caller' });
  standIn(
    p,
    'cmux',
    'printf "%s\\n" "${@:1:6}" "${CMUX_WORKSPACE_ID-unset}" > "$MARKS/cmux"; bash -c "$7"; echo OK workspace:4',
  );
  expect(
    await p.ok('launch-process', '--name', 'a b', '--command', `echo "it's here" > "$MARKS/ran"`),
  ).toContain('cmux workspace:4');
  expect(p.mark('cmux').split('\n')).toEqual([
    'new-workspace',
    '--name',
    'a-b',
    '--cwd',
    p.cwd,
    '--command',
    'unset',
    '',
  ]);
  expect(p.mark('ran')).toBe("it's here\n");
  p.env.PATH = temporaryFolder();
  expect((await p.cli('launch-process', '--command', 'true')).stderr).toContain('cmux is not installed');
  p.env.PATH = process.env.PATH!;
});

test("a cmux run's screen is read, typed to and brought forward by its workspace", async () => {
  p = project();
  standIn(p, 'cmux', `printf '%s\\n' "$*" >> '${p.marks}/cmux'; echo one; echo two`);
  const script = `
    const terminal = new (await import(process.argv[1])).WorkflowTerminalService();
    const record = { stage: 'running', launcher: { type: 'cmux', workspaceId: 'W' } };
    console.log(await terminal.screen(record, { lines: 1 }));
    await terminal.write(record, '-a');
    await terminal.foreground(record);`;
  const printed = await succeeded(run('node', ['--input-type=module', '-e', script, entryPath('jobs')], p));
  expect(printed).toBe("[ 'two' ]\n");
  expect(p.mark('cmux').trim().split('\n')).toEqual([
    'read-screen --workspace W --lines 1',
    'send --workspace W -- -a',
    'select-workspace --workspace W',
  ]);
});

test('a run launched over MCP outlives the server, and the next server reads, stops and recovers it', async () => {
  const steps = `[{ run: 'seq 5000; echo "$WORKFLOW_CONTEXT" > "$MARKS/held"; ${holdUntil('go')}' }]`;
  p = project(
    {
      'a.workflow.yml': `description: Counts\ntags: [x]\njobs: { count: { steps: ${steps} } }`,
      'b.workflow.yml': 'jobs: { a: { needs: b, steps: [{ run: x }] } }',
    },
    { WORKFLOW_MCP_MAX_CONCURRENT: '1' },
  );
  const first = await serve();
  expect((await first.client.listTools()).tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      'list_workflows',
      'launch_workflow',
      'workflow_runs',
      'tail_workflow',
      'stop_workflow',
      'control_workflow',
      'recover_workflow',
    ]),
  );
  expect(await first.call('list_workflows', { tags: ['X'] })).toMatchObject({
    total: 1,
    tags: [{ tag: 'x', count: 1 }],
    workflows: [{ path: 'a.workflow.yml', description: 'Counts' }],
  });
  expect(await first.attempt('launch_workflow', { workflowPath: 'b.workflow.yml' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('b.workflow.yml:1'),
  });
  const launch = { workflowPath: 'a.workflow.yml', name: 'Count', prompt: PROMPT };
  expect(await first.call('launch_workflow', launch)).toMatchObject({ runKey: 'count' });
  expect((await first.attempt('launch_workflow', launch)).text).toContain('limit of 1');
  await first.close();
  expect(await p.marked('held')).toBe(PROMPT);

  const second = await serve();
  try {
    let page = await eventually(async () => {
      const text = await second.call('tail_workflow', { runKey: 'count', lines: 1000 });
      return text.endsWith('5000') && text;
    });
    const numbers: string[] = [];
    for (let before; ; page = await second.call('tail_workflow', { runKey: 'count', lines: 1000, before })) {
      numbers.unshift(...(page.match(/^\d+$/gm) ?? []));
      if (!(before = /before: (\d+)/.exec(page)?.[1])) break;
    }
    expect(numbers).toEqual(Array.from({ length: 5000 }, (_, index) => String(index + 1)));
    await second.call('stop_workflow', { runKey: 'count' });
    expect((await p.finished('count')).outcome).toBe('interrupted');
    expect(await second.call('recover_workflow', { runKey: 'count' })).toMatchObject({ runKey: 'count' });
  } finally {
    await second.close();
    p.release('go');
  }
  expect((await p.finished('count')).outcome).toBe('success');
});

test('launch_workflow runs in cwd, and for a dry run only gives the plan', async () => {
  const long = Array.from({ length: 400 }, (_, index) => `{ run: echo ${index} ${'x'.repeat(100)} }`);
  p = project({
    'app/w.yml': `launch-command: exec {command}\njobs: { a: { steps: [{ run: 'pwd >> "$MARKS/where"' }] } }`,
    'long.yml': `jobs: { a: { steps: [${long}] } }`,
  });
  const server = await serve();
  try {
    const launch = { workflowPath: 'w.yml', cwd: 'app', name: 'here' };
    expect(await server.call('launch_workflow', { ...launch, dryRun: true })).toMatch(
      /^Dry run of w\..*\$ pwd >>/s,
    );
    expect(await server.call('launch_workflow', { workflowPath: 'long.yml', dryRun: true })).toMatch(
      /^Dry run of long\..*The plan goes on/s,
    );
    expect(
      await server.attempt('launch_workflow', { workflowPath: join(p.cwd, 'app/w.yml'), cwd: 'gone' }),
    ).toMatchObject({
      isError: true,
      text: expect.stringContaining(`no directory ${join(p.cwd, 'gone')}`),
    });
    expect(await p.statuses()).toEqual([]);
    await server.call('launch_workflow', launch);
    expect((await p.finished('here')).outcome).toBe('success');
    expect(p.mark('where')).toBe(`${join(p.cwd, 'app')}\n`);
  } finally {
    await server.close();
  }
});

test('launch_workflow runs nothing for an unknown argument, and takes all that workflow-mcp took', async () => {
  p = project({ 'w.yml': 'jobs: { a: { steps: [{ run: echo }] } }' });
  const server = await serve();
  try {
    for (const slip of ['dryrun', 'dry_run']) {
      expect(await server.attempt('launch_workflow', { workflowPath: 'w.yml', [slip]: true })).toMatchObject({
        isError: true,
        text: expect.stringMatching(/has no argument.*Did you mean \W+dryRun/),
      });
    }
    const named = { workspace: 'w', name: 'n', prompt: 'p', job: 'a', runner: 'claude', cliAgent: 'claude' };
    const rest = { env: {}, inputs: {}, skipLaunch: true, dryRun: true };
    expect(await server.call('launch_workflow', { workflowPath: 'w.yml', ...named, ...rest })).toMatch(
      /^Dry run/,
    );
    expect(await p.statuses()).toEqual([]);
  } finally {
    await server.close();
  }
});
