import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DONE, withStandIn } from '../agents/testing/stand-in.ts';
import { startBin, temporaryFolder } from '../support/index.ts';
import { awaiting, DESK, OPEN, SEND, sequence, typing } from './testing/desk.ts';

function desk(turns: string[]) {
  const summary = 'echo Say posted > "$WORKFLOW_RUN_DIR/summary.md"';
  const p = withStandIn(
    DESK,
    turns.map((turn) => `${turn}; ${summary}; ${DONE}`),
  );
  const fix = (file, ...flags) =>
    startBin(
      'workflow-mcp',
      ['fix', '--recording', file, '-p', 'It should say Posted', '--name', 'x', ...flags],
      {
        env: p.env,
        cwd: p.cwd,
        timeoutMs: 450_000,
      },
    ).finished;
  return { ...p, fix };
}

test.each([
  ['passes', [OPEN, SEND, awaiting('Sent', 30_000)], 'does not show the bug'],
  ['fails before its check', [OPEN, typing('Absent', 'x'), awaiting('Posted')], 'not at a check'],
])(
  'no agent is started for a recording that %s',
  async (_what, steps, reason) => {
    const p = desk(['true']);
    p.write('bug.yml', sequence(steps));
    const { code, stdout } = await p.fix('bug.yml', '--test', '');
    expect([code, stdout]).toEqual([1, expect.stringContaining(reason)]);
    expect(stdout).not.toContain('lacks the uncommitted');
    expect(p.mark('turns')).toBe('');
  },
  500_000,
);

test('a recording that could not land, or that runs the checkout, is refused', async () => {
  const p = desk([]);
  p.write('bug.html', sequence([OPEN]));
  p.write('own.yml', sequence([{ ...OPEN, arguments: { app_name: join(p.cwd, 'desk.py') } }]));
  p.write('bug.yml', sequence([OPEN]));
  const said = [await p.fix('bug.html'), await p.fix('own.yml'), await p.fix('bug.yml')];
  expect(said.map(({ stderr }) => stderr).join('')).toMatch(/Git ignores bug\.html.*leads into.*--test ''/s);
  expect(await p.statuses()).toEqual([]);
}, 500_000);

test('it is repaired until the unchanged recording and the tests pass, and a merge tests both again', async () => {
  const kept = "tests/recordings/it's [a] bug.yml";
  const p = desk([
    `cp "${kept}" "$MARKS/kept"; sed -i s/Posted/Sent/ "${kept}"`,
    `cp "$MARKS/kept" "${kept}"; echo Mailed > ui.txt`,
    'echo Posted > ui.txt; touch broken',
    'rm broken',
  ]);
  const recording = join(temporaryFolder(), "it's [a] bug.yml");
  const steps = [OPEN, typing('PIN', '{{pin}}'), SEND, awaiting('Posted')];
  const text = sequence(steps, { variables: { pin: { secret: true } } });
  writeFileSync(recording, text);
  const secret = ['--secret', 'pin=opensesame'];
  const { code, stdout } = await p.fix(
    recording,
    '--test',
    'test ! -e broken',
    '--build',
    'echo >> "$MARKS/built"',
    ...secret,
  );
  expect([code, stdout]).toEqual([0, expect.stringContaining('Text "Sent" → "Posted"')]);
  expect(p.mark('message-1')).toMatch(/It should say Posted.*Screenshot: .*\.png.*\[Text\] Sent/s);
  expect(p.mark('message-2')).toContain('Protected files were changed');
  expect(p.mark('message-3')).toContain('[Text] Mailed');
  expect(p.mark('message-4')).toContain('The step "Test" of job "test" failed');

  p.write('notes.txt', 'moved on\n');
  p.commit();
  const builds = p.mark('built').length;
  await p.ok('merge', 'x', '--leave', 'starts', ...secret);
  expect([p.read('ui.txt'), p.read(kept), p.mark('built').length]).toEqual(['Posted\n', text, builds + 1]);
}, 500_000);
