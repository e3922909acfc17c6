import { existsSync } from 'node:fs';
import { project, yaml } from './testing/project.ts';

const note = (word: string) => `{ run: 'echo ${word} >> "$TRACE"' }`;

describe('the order of a run', () => {
  const FAILING = yaml`
pre: [${note('pre')}]
post: { steps: [${note('post-$WORKFLOW_OUTCOME')}] }
jobs:
  late: { needs: broken, steps: [${note('late')}] }
  broken: { steps: [{ name: Compile, run: "false\necho unreachable >> \"$TRACE\"" }] }
  apart: { steps: [${note('apart')}] }
  unless-stopped: { if: '!cancelled()', steps: [${note('unless-stopped')}] }
  report: { if: failure(), steps: [${note('report')}] }
`;

  test('after a failure only jobs that ask for it run, and then post', async () => {
    const { run, trace } = project(FAILING);
    const result = await run();
    expect(trace()).toEqual(['pre', 'report', 'post-failed']);
    expect(result.record).toMatchObject({
      stage: 'error',
      exitCode: 1,
      failedJob: 'broken',
      failedStep: 'Compile',
    });
    expect(result.jobs).toContainEqual(expect.objectContaining({ job: 'apart', reason: '"broken" failed' }));
  });

  test('keepGoing also runs the jobs that do not need the failed one', async () => {
    const { run, trace } = project(FAILING);
    expect((await run({ keepGoing: true })).exitCode).toBe(1);
    expect(trace()).toEqual(['pre', 'apart', 'unless-stopped', 'report', 'post-failed']);
  });

  test('a named job runs with what it needs, and nothing else', async () => {
    const { run, trace } = project(`jobs:
  c: { needs: [constructor], steps: [${note('c')}] }
  b: { steps: [${note('b')}] }
  constructor: { steps: [${note('a')}] }`);
    expect((await run({ job: 'c' })).exitCode).toBe(0);
    expect(trace()).toEqual(['a', 'c']);
    await expect(run({ job: 'cc' })).rejects.toThrow('There is no job "cc". Did you mean "c"?');
  });

  test('a named job that is skipped is no success, although what it needs has passed', async () => {
    const { run } = project(
      `jobs: { a: { steps: [${note('a')}] }, b: { needs: a, if: false, steps: [${note('b')}] } }`,
    );
    expect(await run({ job: 'b' })).toMatchObject({ exitCode: 2, errorMessage: '"b" did not run' });
  });

  test('a failing pre skips the jobs, and a failing post fails the run', async () => {
    const first = project(
      `pre: [run: exit 3]\npost: [${note('post')}]\njobs: { a: { steps: [${note('a')}] } }`,
    );
    expect(await first.run()).toMatchObject({ exitCode: 1, failedJob: 'pre' });
    expect(first.trace()).toEqual(['post']);

    const second = project(
      `pre: [${note('pre')}]\npost: [run: test -f ok]\njobs: { a: { steps: [${note('a')}] } }`,
    );
    expect(await second.run()).toMatchObject({ exitCode: 1, failedJob: 'post' });
    second.write('ok', '');
    expect((await second.recover()).exitCode).toBe(0);
    expect(second.trace()).toEqual(['pre', 'a', 'pre']);
  });

  test('a failed job is retried whole, as often as it says', async () => {
    const { run, trace } = project(`env: { MAX_RETRIES: 2 }
jobs:
  flaky: { steps: [${note('flaky')}, run: 'test $(wc -l < "$TRACE") -eq 3'] }
  once: { max-retries: 0, steps: [${note('once')}, run: 'false'] }`);
    expect(await run()).toMatchObject({ exitCode: 1, failedJob: 'once' });
    expect(trace()).toEqual(['flaky', 'flaky', 'flaky', 'once']);
  });

  test('the steps of a group run at once, and all finish before it is judged', async () => {
    const { run, trace } = project(`jobs:
  a:
    steps:
      - env: { WORD: shared }
        timeout-minutes: 1
        parallel:
          - { name: Quick, run: 'until [ -f started ]; do sleep 0.01; done; touch failed; false' }
          - run: 'touch started; until [ -f failed ]; do sleep 0.01; done; sleep 0.1; echo $WORD >> "$TRACE"'
      - ${note('after')}`);
    expect(await run()).toMatchObject({ exitCode: 1, failedStep: 'Quick' });
    expect(trace()).toEqual(['shared']);
  });
});

describe('triggers', () => {
  const JOB = `jobs: { a: { steps: [${note('"$WORKFLOW_CONTEXT"')}] } }`;

  test('user_prompt refuses a launch that has no prompt and nobody to ask', async () => {
    const { run, trace } = project(`on: { user_prompt: }\n${JOB}`);
    await expect(run()).rejects.toThrow('needs a prompt');
    await expect(run({ prompt: 'x'.repeat(200_000) })).rejects.toThrow('at most 120 KiB');
    expect((await run({ askPrompt: async () => 'typed' })).read('context.md')).toBe('typed');
    expect(trace()).toEqual(['typed']);
  });

  test("agent_decision's stdout is the prompt, and an empty one skips the run", async () => {
    const { run, trace, write } = project(
      `on: { agent_decision: { steps: [run: 'echo noise >&2; cat task'] } }\n${JOB}`,
    );
    write('task', '\n');
    expect((await run()).record).toMatchObject({ exitCode: 2, outcome: 'skipped', stage: 'completed' });
    write('task', 'decided\n');
    await run();
    await run({ prompt: 'given' });
    expect(trace()).toEqual(['decided', 'given']);
  });
});

describe('the environment of a step', () => {
  test('rises from the workflow through the job, the step and the launch to our own variables', async () => {
    const { run, read, path } = project(yaml`
name: Layers
system-prompt: Be brief about $HOME.
on: { workflow_dispatch: { inputs: { dry-run: { type: boolean, default: false } } } }
env: { A: 1, B: 1, C: 1, D: 1 }
jobs:
  build:
    system-prompt: Build it.
    env: { B: 2, C: 2, D: 2 }
    steps:
      - name: Dump
        env: { C: 3, D: 3, WORKFLOW_NAME: forged, IS_TEXT: "%{{ inputs.dry-run == 'false' }}" }
        run: node -p 'JSON.stringify(process.env)' > env.json; echo reachable > /dev/stderr
`);
    const result = await run({ env: { D: '4' }, prompt: 'Go' });
    const env = JSON.parse(read('env.json'));
    expect(env).toMatchObject({
      ...{ A: '1', B: '2', C: '3', D: '4', IS_TEXT: 'true', INPUT_DRY_RUN: 'false' },
      WORKFLOW_NAME: 'Layers',
      WORKFLOW_CONTEXT: 'Go',
      WORKFLOW_STEP_DISPLAY: 'build > Dump',
      WORKFLOW_RUN_KEY: 'demo',
      WORKFLOW_RUN_ID: result.run!.runId,
      WORKFLOW_ORIGINAL_REPO_PATH: path,
    });
    expect(env.JOB_SYSTEM_PROMPT).toMatch(/^Be brief about \$HOME\.\n\nBuild it\.\n\nBefore you finish/);
    expect(env.CI).toBeUndefined();
    expect(result.record!.env).toEqual({ D: '4' });
    expect(result.read('output.log')).toContain('▸ build › Dump\nreachable\n✔ build › Dump');
  });

  test('WORKFLOW_MCP_SHELL changes the shell', async () => {
    const { run } = project('jobs: { a: { steps: [run: "false; true"] } }');
    expect((await run()).exitCode).toBe(1);
    expect((await run({ env: { WORKFLOW_MCP_SHELL: 'bash {0}' } })).exitCode).toBe(0);
  });

  test.each([
    ['working-directory: nowhere', /working directory .*nowhere does not exist/],
    ["shell: 'absent {0}'", /absent is not on the step's PATH/],
    ['shell: fish', /The shell "fish" must be one of/],
    [
      "env: { BIG: '${{ env.WORKFLOW_CONTEXT }}${{ env.WORKFLOW_CONTEXT }}' }",
      /too large .* BIG is its largest/,
    ],
  ])('a step with %s says why it cannot start', async (key, message) => {
    const { run } = project(`jobs: { a: { steps: [{ run: 'true', ${key} }] } }`);
    expect((await run({ prompt: 'x'.repeat(100_000) })).errorMessage).toMatch(message);
  });
});

describe('files in the run directory', () => {
  const withSteps = (plan: string, review = 'true') =>
    project(`run-directory: { entries: [{ path: plan.md, produced-by: [plan, review] }, { path: notes, kind: directory }] }
jobs:
  plan: { steps: [{ name: Write, run: 'cd "$WORKFLOW_RUN_DIR"; ${plan}' }] }
  review: { steps: [{ name: Amend, run: 'cd "$WORKFLOW_RUN_DIR"; ${review}' }] }`);

  test('a job fails unless it is the last writer of what it produces', async () => {
    expect((await withSteps('true').run()).errorMessage).toBe(
      '"plan" must produce plan.md, which no job has written',
    );
    expect((await withSteps('echo a > plan.md').run()).errorMessage).toBe(
      '"review" must produce plan.md, which was last written by "plan"',
    );
  });

  test('rewrites of equal content and removals are logged', async () => {
    const result = await withSteps('echo a > plan.md; mkdir notes', 'echo a > plan.md; rmdir notes').run();
    const writes = result
      .read('writes.ndjson')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(result.exitCode).toBe(0);
    expect(writes.map(({ path, job, step, change }) => `${path} ${job} ${step} ${change}`)).toEqual([
      'plan.md plan Write written',
      'notes plan Write written',
      'plan.md review Amend written',
      'notes review Amend removed',
    ]);
  });

  test.each([
    ['true', 'the artifact out.md is missing'],
    ['touch "$WORKFLOW_RUN_DIR/out.md"', 'the artifact out.md is empty'],
  ])('an artifact after `%s` fails its step', async (script, fault) => {
    const { run } = project(`jobs: { a: { steps: [{ run: '${script}', artifacts: [out.md] }] } }`);
    expect((await run()).errorMessage).toContain(fault);
  });

  test("the runner's own line in changelog.md is not the step's artifact", async () => {
    const { run } = project(
      'jobs: { a: { steps: [{ run: workflow-mcp step complete --summary Done, artifacts: [changelog.md] }] } }',
    );
    expect((await run()).errorMessage).toContain('the artifact changelog.md is left from earlier');
  });

  test('an artifact counts only when that very step wrote it, even with the same content', async () => {
    const write = `{ run: 'echo a > "$WORKFLOW_RUN_DIR/out.md"', artifacts: [out.md] }`;
    const { run } = project(
      `jobs: { a: { steps: [${write}, ${write}, { run: 'true', artifacts: [out.md] }] } }`,
    );
    expect((await run()).errorMessage).toMatch(
      /^Step "step 3" failed: the artifact out.md is left from earlier/,
    );
  });
});

describe('worktree hooks', () => {
  const hooked = (job: string, afterCompleted = 'true') => {
    const where = (name: string) => `echo ${name} $(git branch --show-current) >> "$TRACE"`;
    const created = project(`worktree:
  afterCreated: '${where('created')}'
  afterCompleted: [run: '${where('completed')}; ${afterCompleted}']
  afterFailed: '${where('failed')}'
post: [run: '${where('post')}']
jobs: { a: { steps: [run: '${where('job')}; ${job}'] } }`);
    created.commitAll();
    return created;
  };

  test('jobs and hooks run in the worktree, post in the checkout, and a clean worktree is removed', async () => {
    const { run, trace } = hooked('true');
    const { record } = await run();
    expect(trace()).toEqual([
      'created worktree/demo',
      'job worktree/demo',
      'post main',
      'completed worktree/demo',
    ]);
    expect(existsSync(record!.worktreePath!)).toBe(false);
  });

  test('a failed job runs afterFailed and keeps the worktree', async () => {
    const { run, trace } = hooked('false');
    expect(existsSync((await run()).record!.worktreePath!)).toBe(true);
    expect(trace().at(-1)).toBe('failed worktree/demo');
  });

  test('a failed afterCompleted fails the run, and a recovery resumes there', async () => {
    const { run, recover, trace, write } = hooked('true', 'test -f "$WORKFLOW_ORIGINAL_REPO_PATH/ok"');
    expect((await run()).errorMessage).toMatch(/^worktree afterCompleted hook failed/);
    write('ok', '');
    expect((await recover()).exitCode).toBe(0);
    expect(trace().slice(4)).toEqual(['post main', 'completed worktree/demo']);
  });
});

test.each(['parallel: [run: "true"]', 'uses: actions/cache@v4'])(
  'a step with %s owes its artifacts too',
  async (step) => {
    const { run } = project(`jobs: { a: { steps: [{ ${step}, artifacts: [out.md] }] } }`);
    expect(await run()).toMatchObject({
      outcome: 'failed',
      errorMessage: expect.stringContaining('the artifact out.md'),
    });
  },
);
