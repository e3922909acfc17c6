import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { yaml } from '../jobs-engine/testing/project.ts';
import { standIn } from '../jobs/testing/project.ts';
import { DONE, recorded, says, withStandIn } from './testing/stand-in.ts';

const ONE_STEP = 'jobs: { work: { steps: [{ agent: claude }] } }';
const LAUNCH = ['run-workflow', 'w.yml', '--name', 'task', '-p', 'The task'];

test('a repair goes on with the conversation, and its calls and cost reach the log, show and the report', async () => {
  const p = withStandIn(
    yaml`jobs:
  work:
    steps: [{ agent: claude, model: small, allow: make e2e, args: [--effort, low] }]
  test:
    needs: work
    steps: [{ run: 'echo STILL WRONG; test -e right', restart-from: work }]`,
    [recorded('first'), `${recorded('resumed')}; touch right`, DONE],
  );
  const output = await p.ok(...LAUNCH);
  expect(output).toMatch(
    /↻ retrying: 429.*→ Bash npm test 2>&1.*⊘ denied: Bash mkfifo.*Reminding claude.*Used: 8,400 tokens, \$0\.04/s,
  );
  expect(p.mark('arguments-1')).toMatch(/Bash\(make e2e:\*\).*--model\nsmall\n--effort\nlow\n$/s);
  // A repair may ask for a protected file back.
  expect(p.mark('arguments-1')).toContain('Bash(git restore:*)');
  expect(p.mark('arguments-1')).not.toMatch(/--resume|dangerous|bypass/);
  expect(p.mark('arguments-2')).toMatch(/--resume\n[\da-f-]{36}\n/);
  expect(p.mark('message-2')).toMatch(/^# What has happened meanwhile.*STILL WRONG/s);

  const usage = { input_tokens: 8000, output_tokens: 400, cost_usd: 0.04 };
  expect(JSON.parse(await p.ok('show', 'task', '--format', 'json'))).toMatchObject({
    usage,
    agentSteps: [{ job: 'work', agent: 'claude', toolCalls: 6, denials: 2, usage }],
  });
  await p.ok('report', 'task');
  expect(p.read('task.report.html')).toMatch(
    /5 tool calls \(2 denied\), 6,300 tokens, \$0\.03.*Tool calls.*1 tool call, 2,100 tokens, \$0\.01/s,
  );
});

test('a budget stops the agent while it runs, and a recovery can raise it', async () => {
  const p = withStandIn(`budget: { tokens: 2000, usd: 3 }\n${ONE_STEP}`, [
    `touch half; ${recorded('first')} | grep -v '"type":"result"'; sleep 100`,
    DONE,
  ]);
  expect(await p.cli(...LAUNCH)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('budget of 2,000 tokens is spent'),
  });
  expect([p.read('half'), p.mark('arguments-1')]).toEqual([
    '',
    expect.stringContaining('--max-budget-usd\n3\n'),
  ]);
  expect((await p.cli('recover-workflow', 'task')).code).toBe(1);
  expect(p.mark('message-2')).toBe('');
  await p.ok('recover-workflow', 'task', '--budget-tokens', '9000');
  expect(p.mark('message-2')).toContain('was interrupted');
});

test.each([
  ['an agent that reports no cost', 'agent: codex', 'codex reports no cost'],
  [
    'an agent that a script starts',
    'run: claude -p Work',
    'cannot count the agent that work › step 1 starts',
  ],
])('a budget in dollars alone is refused for %s', async (_, step, reason) => {
  const p = withStandIn(`budget: { usd: 3 }\njobs: { work: { steps: [${step}] } }`, []);
  expect(await p.cli(...LAUNCH)).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(reason),
  });
});

test('an agent whose model turns out to have no price is stopped, unless tokens hold it', async () => {
  const p = withStandIn('budget: { usd: 3 }\njobs: { work: { steps: [agent: pi] } }', []);
  standIn(p, 'pi', `${recorded('first', 'pi')}; test -e "$MARKS/go" || sleep 100`);
  expect(await p.cli(...LAUNCH)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('pi reports no cost'),
  });
  p.release('go');
  expect(await p.ok('recover-workflow', 'task', '--budget-tokens', '90000')).toContain(
    'Only that of 90,000 tokens',
  );
});

test.each([
  ['gives up', [says('No `key`.\nOUTCOME: fail')], 'No `key`.'],
  ['never says how it went', [says('All done.'), says('Yes.')], 'without saying whether'],
  ['exits with 0 after an error', [recorded('refused')], 'Refused with 500'],
  ['crashes after its verdict', [`${DONE}; exit 9`], 'exited with code 9'],
])('an agent that %s has failed', async (_, turns, reason) => {
  const p = withStandIn(ONE_STEP, turns);
  expect((await p.cli(...LAUNCH)).code).toBe(1);
  expect(p.record('task').errorMessage).toContain(reason);
});

test('what an agent says is masked, is no workflow command, and is there for later steps', async () => {
  const p = withStandIn(
    yaml`jobs:
  work:
    steps:
      - { id: ask, agent: claude, artifacts: [plan.md] }
      - run: echo "$SAID" > said
        env: { SAID: '%{{ steps.ask.outputs.result }}' }`,
    [
      `echo "Use $KEY" | tee "$WORKFLOW_RUN_DIR"/{plan,summary}.md; ${says('::error::Not one\nkey-1234567\nOUTCOME: complete')}`,
    ],
    { KEY: 'key-1234567' },
  );
  const output = await p.ok(...LAUNCH, '--secret', 'KEY');
  const read = (name: string) => readFileSync(join(p.directoryOf('task')!, name), 'utf8');
  const stored = read('agents.ndjson');
  expect([read('plan.md'), read('summary.md')]).toEqual(['Use ***\n', 'Use ***\n']);
  expect(output + stored).not.toMatch(/1234567|error in work/);
  expect([stored, p.read('said')]).toEqual([
    expect.stringContaining('Not one'),
    '::error::Not one\nkey-1234567\n',
  ]);
});

test('a missing or unknown agent is named before anything runs, and --runner brings another', async () => {
  const p = withStandIn('jobs: { work: { steps: [{ run: touch ran }, { agent: pi, model: big }] } }', [DONE]);
  const refusal = (words: string) => ({ code: 1, stdout: '', stderr: expect.stringContaining(words) });
  expect(await p.cli(...LAUNCH, '--env', `PATH=${p.marks}`)).toMatchObject(refusal('pi is not on the PATH'));
  expect(await p.cli(...LAUNCH, '--runner', 'cluade')).toMatchObject(refusal('Did you mean "claude"?'));
  expect(p.git('status', '--porcelain')).toBe('');
  await p.ok(...LAUNCH, '--runner', 'claude');
  expect(p.mark('arguments-1')).toMatch(/^--print\n(?!.*big)/s);
});

test("a called workflow's missing agent is named before anything runs, unless the call has a condition", async () => {
  const caller = (more: string) =>
    `jobs: { first: { steps: [run: 'true'] }, work: { needs: first, uses: ./inner.yml${more} } }`;
  const p = withStandIn(
    { 'w.yml': caller(''), 'inner.yml': 'on: workflow_call\njobs: { work: { steps: [agent: pi] } }' },
    [],
  );
  const launch = () => p.cli(...LAUNCH, '--env', `PATH=${p.marks}`);
  expect(await launch()).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('pi is not on the PATH'),
  });
  p.write('w.yml', caller(', if: false'));
  expect((await launch()).stdout).toMatch(/warning: pi is not on the PATH/);
});
