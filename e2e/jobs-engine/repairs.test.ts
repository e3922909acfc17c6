import { project } from './testing/project.ts';

/** Three jobs in a chain. Each traces its name and the open repair, then runs its script in the run directory. */
function chain(scripts: { edit?: string; build?: string; check?: string; repair?: string }, files = {}) {
  const job = (name: keyof typeof scripts) =>
    `steps: [run: ${JSON.stringify(`echo ${name}$WORKFLOW_ACTIVE_REPAIR_ID >> "$TRACE"; R=$WORKFLOW_ACTIVE_REPAIR_ID; HERE=$PWD; cd "$WORKFLOW_RUN_DIR"\n${scripts[name] ?? ''}`)}]`;
  return project(
    `description: A chain
${scripts.repair === undefined ? '' : `repair: { ${job('repair')} }`}
jobs:
  edit: { ${job('edit')} }
  build: { needs: edit, ${job('build')} }
  check: { needs: build, ${job('check')} }`,
    files,
  );
}

const write = (file: string, field: string, body = 'Broken') =>
  `printf -- '---\\n${field}\\n---\\n${body}\\n' > ${file}`;
const fix = (target: string) => write('fix.md', `restart-from: ${target}`);
const STOP = write('fix.md', 'status: stop', 'Renew the token');
const once = (script: string) => `[ -n "$R" ] || ${script}`;
const inRepair = (script: string) => `[ -z "$R" ] || ${script}`;

test('every job from the target through the raiser is replayed, and told why', async () => {
  const { run, trace, read } = chain({
    build: 'echo "$JOB_SYSTEM_PROMPT" > "$HERE/told"',
    check: once(fix('build')),
  });
  const result = await run();
  expect(trace()).toEqual(['edit', 'build', 'check', 'build1', 'check1']);
  expect(read('told')).toMatch(/Broken[^]*status: stop[^]*proceed-to/);
  expect(result.read('repairs/1/issue.md')).toBe('Broken\n');
  expect(JSON.parse(result.read('repairs/1/repair.json'))).toMatchObject({
    id: '1',
    raisedBy: 'check',
    restartFrom: 'build',
    status: 'resolved',
  });
  expect(result.record).toMatchObject({ outcome: 'success' });
  expect(result.record!.activeRepairId).toBeUndefined();
});

describe('the cap', () => {
  const fixedOn = (cycle: number) =>
    project(`jobs:
  edit: { steps: [run: 'echo edit >> "$TRACE"'] }
  check:
    needs: edit
    steps:
      - name: Unit tests
        restart-from: edit
        run: 'seq 300; echo "expected 4, got 5"; test $(wc -l < "$TRACE") -gt ${cycle}'`);

  test('an agent that fixes it on the last allowed cycle passes', async () => {
    const result = await fixedOn(3).run();
    expect(result.exitCode).toBe(0);
    expect(result.read('repairs/3/issue.md')).toMatch(/exited with code 1\n\n102\n[^]*got 5\n$/);
  });

  test('one that never does stops there with the real failure, and a recovery has a fresh budget', async () => {
    const { run, recover, trace } = fixedOn(5);
    const result = await run();
    expect(trace()).toHaveLength(4);
    expect(result).toMatchObject({ exitCode: 1, failedJob: 'check', failedStep: 'Unit tests' });
    expect(result.errorMessage).toMatch(/^Still failing after 3 repair cycles[^]*expected 4, got 5$/);
    const recovered = await recover();
    expect([recovered.exitCode, trace().length]).toEqual([0, 6]);
    expect(recovered.read('repairs/4/repair.json')).toContain('resolved');
  });

  test('FIX_LOOP_MAX_CYCLES sets it', async () => {
    const { run, trace } = fixedOn(9);
    await run({ env: { FIX_LOOP_MAX_CYCLES: '1' } });
    expect(trace()).toHaveLength(2);
    await expect(run({ env: { FIX_LOOP_MAX_CYCLES: 'many' } })).rejects.toThrow('must be a whole number');
  });
});

test.each([
  ['CRLF', '---\r\nrestart-from: build\r\n---\r\nBroken\r\n', 'build1'],
  ['a BOM', '\ufeff---\nrestart-from: build\n---\nBroken', 'build1'],
  ['UTF-16', Buffer.from('\ufeff---\nrestart-from: build\n---\nBroken', 'utf16le'), 'build1'],
  ['leading blank lines', '\n \n---\nRestart-From: "build" # there\n---\n\nBroken', 'build1'],
  ['no fences', 'restart-from: build\n\nBroken', 'build1'],
  ['a code fence', '```markdown\n---\nrestart-from: build\n---\nBroken\n```\n', 'build1'],
  ['no front matter', 'Broken', 'check1'],
])('fix.md with %s is understood', async (_, text, firstReplayed) => {
  const { run, trace } = chain({ check: once('{ cp "$HERE/request" fix.md; exit 7; }') }, { request: text });
  const result = await run();
  expect([result.exitCode, trace()[3], result.read('repairs/1/issue.md')]).toEqual([
    0,
    firstReplayed,
    'Broken\n',
  ]);
});

test.each([
  ['check', 'runs after it'],
  ['nowhere', 'is not a job'],
])('a request to restart from "%s" fails its raiser', async (target, fault) => {
  const result = await chain({ build: fix(target) }).run();
  expect(result).toMatchObject({ failedJob: 'build', errorMessage: expect.stringContaining(fault) });
});

test('the requests of one job merge into one repair, from the earliest target', async () => {
  const { run, trace } = project(`jobs:
  a: { steps: [run: 'echo a >> "$TRACE"'] }
  b:
    steps:
      - parallel:
          - run: '[ -n "$WORKFLOW_ACTIVE_REPAIR_ID" ] || workflow-mcp step fix --reason "Bad style"'
          - { restart-from: a, run: 'echo "Bad types"; [ -n "$WORKFLOW_ACTIVE_REPAIR_ID" ]' }
      - run: echo b >> "$TRACE"`);
  const issue = (await run()).read('repairs/1/issue.md');
  expect(trace()).toEqual(['a', 'a', 'b']);
  expect([issue.includes('Bad style'), issue.includes('Bad types')]).toEqual([true, true]);
});

test('in a group, a member that gives up outranks one that asks for a repair', async () => {
  const { errorMessage, events } = await project(`jobs: { a: { steps: [parallel: [
    { name: Asks, restart-from: a, run: 'false' },
    { name: Fails, run: 'workflow-mcp step fail --reason Hopeless; touch failed' },
    { name: Exits, run: 'until [ -f failed ]; do sleep 0.02; done; exit 2' }] ] } }`).run();
  expect(errorMessage).toBe('Step "Fails" failed: Hopeless');
  expect(events).toContainEqual(expect.objectContaining({ step: 'Exits', reason: 'exited with code 2' }));
});

test('a fix raised in mid-replay opens a repair that still ends at the first raiser', async () => {
  const { run, trace } = chain({ build: `[ "$R" != 1 ] || ${fix('edit')}`, check: once(fix('build')) });
  expect((await run()).read('repairs/1/repair.json')).toContain('superseded');
  expect(trace().slice(3)).toEqual(['build1', 'edit2', 'build2', 'check2']);
});

describe('stopping', () => {
  test('is disregarded on the first pass, and honoured from the retried job', async () => {
    const { run, trace } = chain({ check: STOP });
    expect((await run()).record).toMatchObject({
      outcome: 'failed',
      terminalStop: true,
      errorMessage: 'Renew the token',
    });
    expect(trace().slice(2)).toEqual(['check', 'check1']);
  });

  test('where there is triage, only it may stop, and a recovery resumes there', async () => {
    const { run, recover, trace, write } = chain({
      repair: `[ "$R" = 1 ] || [ -f "$HERE/renewed" ] || ${STOP}`,
      check: `[ -f "$HERE/renewed" ] || ${STOP}`,
    });
    const stopped = await run();
    expect(stopped).toMatchObject({ terminalStop: true, failedJob: 'repair' });
    expect(stopped.jobs.slice(2)).toMatchObject([
      { job: 'check', status: 'failed' },
      { job: 'repair', reason: expect.stringContaining('asked to stop the run') },
    ]);
    write('renewed', '');
    expect((await recover()).exitCode).toBe(0);
    expect(trace().slice(2)).toEqual(['check', 'repair1', 'check1', 'repair2', 'repair2', 'check2']);
  });

  test('a failing triage fails the run', async () => {
    const result = await chain({ repair: 'exit 4', check: fix('edit') }).run();
    expect(result).toMatchObject({ exitCode: 1, failedJob: 'repair', terminalStop: undefined });
  });
});

test('a stop below a sentence, in a file named in capitals, ends the run', async () => {
  const note = 'I cannot fix this.\n\n---\nstatus: stop\n---\nRenew the token';
  const { run, trace } = chain({ check: fix('edit'), repair: 'cp "$HERE/note" FIX.md' }, { note });
  expect(await run()).toMatchObject({ terminalStop: true, errorMessage: expect.stringContaining('Renew') });
  expect(trace()).toEqual(['edit', 'build', 'check', 'repair1']);
});

test('a fix.md in doubt fails its step with its text, whatever the step tolerates', async () => {
  const script = `cd "$WORKFLOW_RUN_DIR"; ${write('fix.md', 'status: blocked', 'Renew the token')}`;
  const steps = [{ run: script, 'continue-on-error': true, 'restart-from': 'a' }];
  expect(await project(JSON.stringify({ jobs: { a: { steps } } })).run()).toMatchObject({
    exitCode: 1,
    errorMessage: expect.stringMatching(/fix.md was not understood.*status: blocked[^]*Renew the token/),
  });
});

test("a step that damages its repair's record does not harm the run", async () => {
  const { run } = chain({
    edit: inRepair('echo note >> "$WORKFLOW_ACTIVE_REPAIR_FILE"'),
    check: once(fix('edit')),
  });
  const result = await run();
  expect([result.exitCode, JSON.parse(result.read('repairs/1/repair.json')).status]).toEqual([0, 'resolved']);
});

test('a recovery that cannot write its repair fails at once', async () => {
  const block = 'rm "$WORKFLOW_ACTIVE_ISSUE_FILE"; mkdir "$WORKFLOW_ACTIVE_ISSUE_FILE"';
  const { run, recover } = chain({ edit: inRepair(`{ ${block}; }`), check: once(fix('edit')) });
  for (const result of [await run(), await recover()])
    expect(result).toMatchObject({ exitCode: 1, errorMessage: expect.stringContaining('issue.md') });
});

describe('proceed.md', () => {
  const proceed = (target: string) => write('proceed.md', `proceed-to: ${target}`);

  test('skips ahead to the raiser in a repair, and is dropped outside one', async () => {
    const { run, trace } = chain({ edit: proceed('check'), check: once(fix('edit')) });
    const result = await run();
    expect(trace()).toEqual(['edit', 'build', 'check', 'edit1', 'check1']);
    expect(result.notices).toContain('dropped: no repair is open');
    expect(result.jobs).toContainEqual(expect.objectContaining({ job: 'build', status: 'skipped' }));
  });

  test('is read as loosely as fix.md, and fails its job if it names none', async () => {
    const attempt = (note: string) =>
      chain({ edit: inRepair('cp "$HERE/note" proceed.md'), check: once(fix('edit')) }, { note });
    const loose = attempt('Only a comment changed.\n\n**Proceed to:**\nCheck');
    await loose.run();
    expect(loose.trace().slice(3)).toEqual(['edit1', 'check1']);
    expect(await attempt('Go on').run()).toMatchObject({
      failedJob: 'edit',
      errorMessage: expect.stringContaining('proceed.md was not understood: it names no job'),
    });
  });

  test('cannot pass the raiser', async () => {
    const { run, trace } = chain({ edit: inRepair(proceed('check')), build: once(fix('edit')) });
    await run();
    expect(trace()).toEqual(['edit', 'build', 'edit1', 'build1', 'check']);
  });

  test('loses to fix.md', async () => {
    const { run, trace } = chain({
      edit: `[ "$R" != 1 ] || { ${proceed('check')}; ${fix('edit')}; }`,
      check: once(fix('edit')),
    });
    await run();
    expect(trace().slice(3)).toEqual(['edit1', 'edit2', 'build2', 'check2']);
  });
});

test("a background step's fix.md is read although no step follows it", async () => {
  const script = `echo ran$WORKFLOW_ACTIVE_REPAIR_ID >> "$TRACE"; [ -n "$WORKFLOW_ACTIVE_REPAIR_ID" ] || echo Broken > "$WORKFLOW_RUN_DIR/fix.md"`;
  const { run, trace } = project(`jobs: { a: { steps: [{ background: true, run: '${script}' }] } }`);
  expect([(await run()).exitCode, trace()]).toEqual([0, ['ran', 'ran1']]);
});
