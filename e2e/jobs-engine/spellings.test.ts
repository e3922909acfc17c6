import { FILE, project, yaml } from './testing/project.ts';

const file = (more = '') => yaml`${more}
on: { workflow_dispatch: { inputs: { zip: { type: string, default: 01234 }, rate: { type: number, default: 0.50 } } } }
env: { PHONE: +4930123 }
jobs:
  a:
    timeout-minutes: 1.0
    strategy: { matrix: { python: [3.10] } }
    steps:
      - run: echo %{{ inputs.zip }} %{{ inputs.rate }} $PHONE %{{ matrix.python }} $OWN $IMPORTED >> "$TRACE"
        env: { OWN: 1.0 }`;

test('numbers keep their spelling where text is wanted, in imports too', async () => {
  const { run, trace } = project(file('imports: [lib.yml]'), { 'lib.yml': 'env: { IMPORTED: 007 }' });
  const { exitCode, notices } = await run();
  expect([exitCode, trace()]).toEqual([0, ['01234 0.5 +4930123 3.10 1.0 007']]);
  expect(notices).not.toContain('as on GitHub');
});

test("a file with only GitHub's keys reads them as GitHub does, and says so", async () => {
  const { run, trace } = project(file());
  const { notices } = await run();
  expect(trace()).toEqual(['1234 0.5 4930123 3.1 1']);
  expect(notices.match(/\S+(?= is read as the number .*as on GitHub)/g)).toEqual([
    '01234',
    '+4930123',
    '3.10',
    '1.0',
  ]);
  expect(notices).toMatch(/:7:36: .*3\.10 is read/);
});

test('a condition that starts with an unquoted ! stops the launch', async () => {
  const { cli, trace } = project(
    'jobs:\n  a:\n    steps:\n      - if: !success()\n        run: echo ran >> "$TRACE"',
  );
  const { code, stderr } = await cli('run-workflow', FILE);
  expect([code, stderr, trace()]).toEqual([1, expect.stringMatching(/:4:13: .*unquoted !/), []]);
});
