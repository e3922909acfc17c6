import { Progress } from '@terminator-kit/core';
import { execute, fail, say, script, workbench } from './testing/sequence.ts';

const group = (steps, more = {}) => ({ group_name: 'group', steps, ...more });
const jump = (to_id, condition = 'true') => ({ jumps: [{ if: condition, to_id }] });
const [a, b, c] = ['a', 'b', 'c'].map((id) => say(id, { id }));
const cleanUp = say('clean', { if: 'always()' });
const fix = say('fix', { id: 'fix' });

test.each([
  ['a failure skips all but always()', { steps: [fail(), a, cleanUp] }, 'fail clean', 'failed'],
  [
    'stop_on_error: false goes on, and still fails',
    { steps: [fail(), a], stop_on_error: false },
    'fail a',
    'failed',
  ],
  ['continue wins', { steps: [fail(), a], stop_on_error: true, continue: true }, 'fail a', 'failed'],
  ['continue_on_error tolerates', { steps: [fail({ continue_on_error: true }), a] }, 'fail a', 'success'],
  [
    'so does skippable on a tool',
    { steps: [fail({ skippable: true, group_name: 'x' }), a] },
    'fail a',
    'success',
  ],
  [
    'a retry that works is a success',
    { steps: [fail({ retries: 3 }, { times: 1 }), a] },
    'fail fail a',
    'success',
  ],
  [
    'delivered input is not retried',
    { steps: [group([fail({ retries: 3 }, { delivered: true })], { retries: 1 })] },
    'fail',
    'failed',
  ],
  [
    'nor is a nested sequence that delivered it',
    {
      steps: [
        { tool_name: 'execute_sequence', retries: 1, arguments: { steps: [fail({}, { delivered: true })] } },
      ],
    },
    'fail',
    'failed',
  ],
  ['a child ends its group and the run', { steps: [group([fail(), a, cleanUp]), b] }, 'fail clean', 'failed'],
  [
    "a child's continue_on_error counts",
    { steps: [group([fail({ continue_on_error: true }), a]), b] },
    'fail a b',
    'success',
  ],
  [
    'a skippable group ends at any failure',
    { steps: [group([fail({ continue_on_error: true }), a], { skippable: true }), b] },
    'fail b',
    'success',
  ],
  [
    'children have results and conditions',
    { steps: [group([a, say('no', { if: "a_status != 'success'" })]), say('{{a_result.content}}!')] },
    'a a!',
    'success',
  ],
  ['a child can jump to another', { steps: [group([say('in', jump('b')), a, b]), c] }, 'in b c', 'success'],
  ['or fall back to one', { steps: [group([fail({ fallback_id: 'b' }), a, b]), c] }, 'fail b c', 'success'],
  [
    'a loop in a group meets the visit cap',
    { steps: [group([{ ...a, ...jump('a') }], { skippable: true }), b], max_step_visits: 2 },
    'a a',
    'failed',
  ],
  ['a child can jump out', { steps: [group([say('in', jump('c')), a]), b, c] }, 'in c', 'success'],
  [
    'the first true jump is taken',
    {
      steps: [
        say('x', {
          jumps: [
            { if: false, to_id: 'a' },
            { if: true, to_id: 'c' },
            { if: true, to_id: 'b' },
          ],
        }),
        a,
        b,
        c,
      ],
    },
    'x c',
    'success',
  ],
  [
    "the last step's jumps count",
    { steps: [say('x', jump('fix'))], troubleshooting: [fix] },
    'x fix',
    'success',
  ],
  [
    'the last duplicate id wins',
    { steps: [say('x', jump('a')), say('first', { id: 'a' }), a] },
    'x a',
    'success',
  ],
  [
    'a fallback beats continue_on_error',
    { steps: [fail({ fallback_id: 'c', continue_on_error: true }), b, c] },
    'fail c',
    'success',
  ],
  [
    'recovery does not run on into troubleshooting',
    {
      steps: [fail({ id: 'try', fallback_id: 'fix' }, { times: 1 }), a],
      troubleshooting: [{ ...fix, ...jump('try') }, b],
    },
    'fail fix fail a',
    'success',
  ],
  [
    'failed troubleshooting still cleans up',
    { steps: [fail({ fallback_id: 'bad' }), a, cleanUp], troubleshooting: [fail({ id: 'bad' }), b] },
    'fail fail clean',
    'failed',
  ],
  ['the visit cap is a failure', { steps: [{ ...a, ...jump('a') }], max_step_visits: 3 }, 'a a a', 'failed'],
  [
    'a miss is no failure, and its jumps are checked',
    {
      steps: [{ tool_name: 'miss', id: 'm', ...jump('b', "m_status == 'error' && !m_result.exists") }, a, b],
    },
    'b',
    'success',
  ],
  [
    'a range is inclusive',
    { steps: [a, b, c, fail()], start_from_step: 'b', end_at_step: 'c' },
    'b c',
    'success',
  ],
  [
    'a range may start in troubleshooting',
    { steps: [a], troubleshooting: [fix, b], start_from_step: 'fix' },
    'fix b',
    'success',
  ],
  [
    'a failure at the end of a range stops there',
    { steps: [fail({ id: 'e', fallback_id: 'fix' })], troubleshooting: [fix], end_at_step: 'e' },
    'fail',
    'failed',
  ],
  [
    'unless follow_fallback',
    {
      steps: [fail({ id: 'e', fallback_id: 'fix' }), a],
      troubleshooting: [fix],
      end_at_step: 'e',
      follow_fallback: true,
    },
    'fail fix',
    'failed',
  ],
  [
    'jumps at the end of a range are left',
    { steps: [{ ...a, ...jump('fix') }], troubleshooting: [fix], end_at_step: 'a' },
    'a',
    'success',
  ],
  [
    'unless execute_jumps_at_end',
    {
      steps: [{ ...a, ...jump('fix') }],
      troubleshooting: [fix],
      end_at_step: 'a',
      execute_jumps_at_end: true,
    },
    'a fix',
    'success',
  ],
  [
    'a nested failure fails the step',
    { steps: [{ tool_name: 'execute_sequence', arguments: { steps: [fail()] } }, a] },
    'fail',
    'failed',
  ],
  [
    'expect_effect fails an action that changed nothing, once',
    { steps: [say('x', { expect_effect: true, retries: 1 }), a] },
    'x',
    'failed',
  ],
  ['a missing value fails before the tool is called', { steps: [say('${{ absent }}')] }, '', 'failed'],
])('%s', async (_name, args, expected, status) => {
  const { record, said } = await execute(args);
  expect([said.join(' '), record.status]).toEqual([expected, status]);
});

test('records say what happened to each step', async () => {
  const steps = [
    a,
    say('x', { id: 'x', if: 'false' }),
    fail({ id: 'f', continue_on_error: true }),
    group([fail()]),
    b,
  ];
  const describeFailure = async () => ({ ui_tree: '[Window] Oops', screenshot_path: '/shot.png' });
  const { record } = await execute({ steps }, { describeFailure });
  expect(record).toMatchObject({
    action: 'execute_sequence',
    total_tools: 5,
    executed_tools: 3,
    had_errors: true,
    failure: {
      tool_name: 'fail',
      error: 'Not there',
      ui_tree: '[Window] Oops',
      screenshot_path: '/shot.png',
    },
    debug_info_on_failure: { final_status: 'failed', had_critical_error: true },
    env: {
      a_status: 'success',
      a_result: [{ text: 'a' }],
      x_status: 'skipped',
      f_status: 'error',
      f_result: { error: 'Not there' },
    },
    results: [
      {
        tool_name: 'say',
        index: 0,
        step_id: 'a',
        status: 'success',
        result: { type: 'tool_result', content_count: 1 },
      },
      { index: 1, status: 'skipped', executed: false },
      { index: 2, status: 'skipped', executed: true, error: 'Not there' },
      { group_name: 'group', status: 'partial_success', results: [{ status: 'error' }] },
      { index: 4, status: 'skipped', executed: false },
    ],
  });
});

test('a loop counts with a script, and events follow it', async () => {
  const steps = [script('return { n: n + 1 }', { id: 'add' }), say('{{n}}', jump('add', 'n < 3'))];
  const { said, events } = await execute({ steps, inputs: { n: 0 } });
  expect(said).toEqual([1, 2, 3]);
  expect(events.filter(({ type }) => type === 'sequence_progress').map(({ progress }) => progress)).toEqual([
    0, 1, 2, 3, 4, 5, 6,
  ]);
  expect(events[2]).toMatchObject({
    type: 'sequence_step',
    phase: 'begin',
    index: 0,
    id: 'add',
    tool: 'run_command',
  });
  expect(events.at(-1)).toMatchObject({
    type: 'sequence',
    phase: 'end',
    status: 'success',
    executed_tools: 6,
  });
});

test('a nested sequence sees the outer values, renders each once, and has results of its own', async () => {
  const inner = {
    inputs: { own: '${{ outer }}' },
    steps: [a, say('${{ a_result.text }} ${{ own }} ${{ selectors.ok }}')],
  };
  const steps = [{ tool_name: 'mcp_terminator-mcp-agent_execute_sequence', arguments: inner }];
  const { said } = await execute({
    steps,
    inputs: { outer: '{{outer}}!', label: 'OK' },
    selectors: '{"ok": "name:{{label}}"}',
  });
  expect(said).toEqual(['a', 'a {{outer}}! name:OK']);
});

test('window arguments reach the steps that take them', async () => {
  const { record } = await execute({ steps: [a, { tool_name: 'miss' }], bring_to_front: false });
  expect(record.env.a_result[0].bring_to_front).toBe(false);
  expect(record.warnings).toBeUndefined();
});

test('troubleshooting that never goes back fails the run', async () => {
  const { record } = await execute({ steps: [fail({ fallback_id: 'fix' }), a], troubleshooting: [fix] });
  expect(record).toMatchObject({
    status: 'failed',
    failure: { tool_name: 'fail', error: expect.stringMatching(/Not there\n.*did not jump back/) },
    used_fallback: true,
    had_errors: true,
    warnings: [expect.stringContaining('did not run')],
  });
});

test('stop_execution cancels a run, whatever the step would tolerate', async () => {
  const { execute, call, said } = workbench();
  const running = execute({ steps: [{ tool_name: 'hang', retries: 5, continue_on_error: true }, a] });
  await Progress.run({}, (progress) => progress.poll(5, () => said.length > 0));
  expect(await call('stop_execution', {})).toMatchObject({ active_before: 1, active_after: 0 });
  expect([(await running).status, said]).toEqual(['cancelled', ['hang']]);
});

test('timeout_ms fails a run, even one that never waits', async () => {
  const { record } = await execute({ steps: [{ ...a, ...jump('a') }], timeout_ms: 50, max_step_visits: 1e9 });
  expect(record).toMatchObject({ status: 'failed', failure: { error_type: 'Timeout' } });
});
