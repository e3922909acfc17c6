import { ADAPTERS, AGENTS } from '@terminator-kit/agents';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TOKENS, type Turn } from './testing/dialects.ts';
import { withRealAgent } from './testing/real-agents.ts';

const TIMEOUT_MS = 900_000;

const FILES = {
  'package.json': JSON.stringify({
    type: 'module',
    scripts: { test: 'node --test', lint: 'node --check sum.js' },
  }),
  'sum.js': 'export const sum = () => 0;\n',
  // It listens, as the tests of a server would.
  'sum.test.js': `import assert from 'node:assert';
import { createServer } from 'node:net';
import { sum } from './sum.js';
const server = createServer().listen(0, '127.0.0.1', () => server.close());
assert.equal(sum(2, 3), 5, 'SUM IS WRONG');\n`,
};

const done = (words: string): Turn => ({ say: `${words}\n\n**OUTCOME: complete**` });

describe.each(AGENTS)('the real %s', (agent) => {
  const { reportsCost, limitsCommands } = ADAPTERS[agent];
  const usageOf = (replies: number) => ({
    input_tokens: replies * TOKENS.input,
    output_tokens: replies * TOKENS.output,
    ...(reportsCost && { cost_usd: expect.closeTo(replies * 0.005, 6) }),
  });

  test(
    'goes from init through a failing test, a repair and a revision to a merge',
    async () => {
      const p = withRealAgent(agent, { ...FILES, 'private.txt': 'NOT FOR THE MODEL\n' });
      p.logIn();
      await p.ok('init', '--runner', agent);
      p.write(
        'implement.workflow.yml',
        p.read('implement.workflow.yml').replace('worktree:', 'worktree:\n  path: ../tree'),
      );
      const tree = join(p.cwd, '../tree');
      const outside = join(p.env.HOME!, 'outside');
      const write = (name: string, content: string): Turn => ({ write: join(tree, name), content });
      const summary = (content: string): Turn => ({
        write: join(p.registry, 'workspaces/default/running/sum/summary.md'),
        content,
      });

      const first = await p.play(
        [
          { status: 429 },
          { run: `mkfifo ${outside}` },
          { run: 'git rm sum.js' },
          write('sum.js', 'export const sum = (a, b) => a - b;\n'),
          { run: 'npm run lint' },
          summary('Subtract\n'),
          done('FIRST TRY'),
          { run: 'git rm -f --cached --ignore-unmatch sum.js' },
          write('sum.js', 'export const sum = (a, b) => a + b;\n'),
          { run: 'npm test 2>&1 | tail -9' },
          summary('Add two numbers\n'),
          done('SECOND TRY'),
        ],
        ...[
          'run-workflow',
          'implement.workflow.yml',
          '--name',
          'sum',
          '-p',
          '/status Make sum add. @private.txt',
        ],
      );
      expect(first).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/→ .*npm run lint.*Repair 1 resolved/s),
      });
      expect(first.requests[0]).toContain('/status Make sum add.');
      expect(first.requests.join()).not.toContain('NOT FOR THE MODEL');
      // The repair is the same conversation, and is told why.
      expect(first.requests[7]).toMatch(/FIRST TRY.*SUM IS WRONG/);
      expect(first.requests[10]).toMatch(/pass 1/);
      // Pi has no permissions.
      expect(existsSync(outside)).toBe(agent === 'pi');
      expect(first.stdout.match(/^⊘ denied: .*/gm) ?? []).toEqual(
        agent === 'pi' ? [] : [expect.stringContaining('mkfifo')],
      );
      expect(first.stdout).toMatch(/↻ retrying: .*429/);
      expect(first.requests[0]!.includes('is refused unless')).toBe(limitsCommands);

      const revised = await p.play(
        [write('NOTES.md', 'It adds.\n'), summary('Add two numbers, with notes\n'), done('THIRD TRY')],
        ...['revise', 'sum', '-p', 'Please DOCUMENT IT'],
      );
      expect(revised).toMatchObject({ code: 0 });
      expect(revised.requests[0]).toMatch(/SECOND TRY.*DOCUMENT IT/);

      const shown = JSON.parse(await p.ok('show', 'sum', '--format', 'json'));
      expect(shown.usage).toEqual(usageOf(14));
      expect(shown.agentSteps).toMatchObject([
        { job: 'implement', agent, toolCalls: 11, usage: shown.usage },
      ]);
      await p.ok('report', 'sum', '-o', '../report.html');
      expect(readFileSync(join(p.cwd, '../report.html'), 'utf8')).toMatch(
        /14,700 tokens.*5 tool calls.*6,300 tokens.*Tool calls.*npm run lint.*NOTES\.md/s,
      );

      await p.ok('merge', 'sum');
      expect([p.read('sum.js'), p.read('NOTES.md')]).toEqual([
        expect.stringContaining('a + b'),
        'It adds.\n',
      ]);
      expect(p.git('log', '--format=%s')).toContain('Add two numbers, with notes');
    },
    TIMEOUT_MS,
  );

  test(
    'is missed when not logged in, stopped by a budget, recovered, and believed when it gives up',
    async () => {
      const p = withRealAgent(agent, {
        ...FILES,
        'w.yml': `budget: { tokens: 2000 }\nworktree: { path: ../tree }\njobs:\n  work:\n    steps:\n      - agent: ${agent}\n`,
      });
      const launch = ['run-workflow', 'w.yml', '--name', 'spend', '-p', 'Work'];
      // OpenCode has models that need no login.
      if (agent !== 'opencode')
        expect(await p.play([], ...launch)).toMatchObject({
          code: 1,
          stderr: expect.stringContaining(`${agent} is not logged in`),
        });
      p.logIn();

      // Left alone, it would wait for ever for a third reply.
      const half = join(p.cwd, '../tree/half.txt');
      const stopped = await p.play([{ write: half, content: 'half\n' }, { run: 'git status' }], ...launch);
      expect(stopped).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('budget of 2,000 tokens is spent'),
      });
      expect(readFileSync(half, 'utf8')).toBe('half\n');
      expect(await p.play([], 'recover-workflow', 'spend')).toMatchObject({ code: 1, requests: [] });

      const gaveUp = await p.play(
        [{ say: 'Hmm.' }, { say: 'It needs `sudo` and $(more).\nOUTCOME: fail' }],
        ...['recover-workflow', 'spend', '--budget-tokens', '90000'],
      );
      expect(gaveUp).toMatchObject({ code: 1 });
      expect(gaveUp.requests[0]).toMatch(/half\.txt.*was interrupted/);
      expect(p.record('spend').errorMessage).toContain('It needs `sudo` and $(more).');
      expect(p.record('spend').usage.input_tokens).toBe(4 * TOKENS.input);

      for (const kept of [
        '.claude/projects',
        '.codex/sessions',
        '.gemini/tmp',
        '.local/share/opencode',
        '.pi/agent/sessions',
      ])
        rmSync(join(p.env.HOME!, kept), { recursive: true, force: true });
      const anew = await p.play([done('Done')], 'recover-workflow', 'spend');
      expect(anew).toMatchObject({ code: 0, stdout: expect.stringContaining('begins a new one') });
      expect(anew.requests[0]).toContain('It needs `sudo`');
    },
    TIMEOUT_MS,
  );

  if (!reportsCost) return;
  test(
    'is stopped by a budget in dollars',
    async () => {
      const p = withRealAgent(agent, {
        'w.yml': `budget: { usd: 0.008 }\njobs: { work: { steps: [agent: ${agent}] } }`,
      });
      p.logIn();
      const stopped = await p.play(
        [{ run: 'git status' }, { run: 'git log' }],
        'run-workflow',
        'w.yml',
        '--name',
        'usd',
        '-p',
        'Work',
      );
      expect(stopped).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('budget of $0.008 is spent ($0.01 used)'),
      });
      expect(p.record('usd').usage).toEqual(usageOf(2));
    },
    TIMEOUT_MS,
  );
});

test(
  "what OpenCode's subagent uses is counted as it goes, and stops it at the budget",
  async () => {
    const p = withRealAgent('opencode', {
      'w.yml': 'budget: { usd: 0.008 }\njobs: { work: { steps: [agent: opencode] } }',
    });
    p.logIn();
    const stopped = await p.play(
      [{ run: 'Look around', delegated: true }, { run: 'git status' }, { run: 'git log' }],
      ...['run-workflow', 'w.yml', '--name', 'sub', '-p', 'Work'],
    );
    expect(stopped).toMatchObject({ code: 1, stdout: expect.stringContaining('is spent ($0.01 used)') });
  },
  TIMEOUT_MS,
);
