import { AGENTS } from '@terminator-kit/agents';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withRealAgent } from '../agents/testing/real-agents.ts';
import { DONE, withStandIn } from '../agents/testing/stand-in.ts';
import { holdUntil } from '../jobs/testing/project.ts';
import { run, runBin, succeeded } from '../support/index.ts';
import { blocksOf, putOnPath, skillOf } from './shell.ts';
import { shellWithOffice, shellWithShop } from './stages.ts';

const PATIENT_MS = 600_000;

describe("every command in terminator's skill runs", () => {
  const [calculator, form, sheet, ...rest] = blocksOf('terminator');

  test(
    'on the calculator, with the rest',
    async () => {
      const shell = shellWithOffice();
      expect(await shell.ok('skill')).toBe(skillOf('terminator'));
      const printed = [];
      for (const line of [...calculator, ...rest.flat()]) printed.push(await shell.sh(line));
      expect(printed.join('')).toMatch(/^42$.*^SUCCESS/ms);
    },
    PATIENT_MS,
  );

  test(
    'in Firefox',
    async () => {
      const { shop, ...shell } = await shellWithShop();
      for (const line of form) await shell.sh(line.replace('http://localhost:8080', shop.url('')));
      expect(shop.orders).toMatchObject([
        { name: 'Ada Lovelace', password: 'hunter22', drawing: 'plan.txt:two doors' },
      ]);
      expect(shell.read('order.yml')).toContain('{{ customer }}');
    },
    PATIENT_MS,
  );

  test(
    'in Calc, where a close straight after Ctrl+S lets the saving finish',
    async () => {
      const shell = shellWithOffice();
      for (const line of sheet) await shell.sh(line);
      expect(shell.read('stock.fods')).toMatch(/\$6\.00.*<\/office:document>\s*$/s);
      expect(existsSync(join(shell.path, '.~lock.stock.fods#'))).toBe(false);
    },
    PATIENT_MS,
  );
});

test(
  "every command in workflow-mcp's skill runs",
  async () => {
    const writes = (answer: number) =>
      `echo ${answer} > tries; echo Retry > "$WORKFLOW_RUN_DIR/summary.md"; ${DONE}`;
    const p = withStandIn(
      {
        'package.json': JSON.stringify({ scripts: { test: 'test -s tries' } }),
        '.gitignore': 'package-lock.json\n',
        'cache.yml': `jobs: { a: { steps: [run: 'echo >> "$MARKS/began"; [ $(wc -l < "$MARKS/began") = 2 ] || ${holdUntil('never')}'] } }`,
        '.github/workflows/ci.yml':
          'on: push\njobs: { unit: { runs-on: ubuntu-latest, steps: [uses: actions/checkout@v4, run: grep 5 tries] } }',
      },
      [writes(3), writes(5)],
      { npm_config_offline: 'true', npm_config_update_notifier: 'false' },
    );
    putOnPath(p.env);
    expect(await p.ok('skill')).toBe(skillOf('workflow-mcp'));
    const cache = p.start('run-workflow', 'cache.yml', '--name', 'cache');
    await p.marked('began');
    for (const line of blocksOf('workflow-mcp').flat()) {
      const running = run('bash', ['-c', line], p);
      if (line.includes('logs cache')) expect((await running).code).toBe((await cache.finished).code);
      else await succeeded(running);
    }
    expect([p.read('tries'), p.directoryOf('cache')]).toEqual([
      '5\n',
      expect.stringContaining('/completed/'),
    ]);
  },
  PATIENT_MS,
);

test.each(AGENTS)(
  'the real %s tells its model of both installed skills',
  async (agent) => {
    const p = withRealAgent(agent, {
      'w.yml': `jobs: { a: { steps: [{ agent: ${agent}, prompt: Hello }] } }`,
    });
    p.logIn();
    const names = ['terminator', 'workflow-mcp'] as const;
    for (const name of names) await succeeded(runBin(name, ['skill', 'install'], p));
    const { requests } = await p.play([{ say: 'Hello\n\n**OUTCOME: complete**' }], 'run-workflow', 'w.yml');
    // Codex gives a model that it does not know only the names and places.
    const mention = (name: string) =>
      agent === 'codex' ? `${name}/SKILL.md` : /^description: (.{60})/m.exec(skillOf(name))![1];
    expect(names.filter((name) => requests[0].includes(mention(name)))).toEqual(names);
  },
  PATIENT_MS,
);
