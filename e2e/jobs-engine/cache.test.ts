import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ciProject, note } from './testing/ci-project.ts';

const HIT = '"hit=${{ steps.c.outputs.cache-hit }}"';
const cached = (path, key, build, shown = '') => [
  { id: 'c', uses: 'actions/cache@v4', with: { path, key } },
  { if: "steps.c.outputs.cache-hit != 'true'", run: build },
  note(`${HIT} ${shown}`),
];

test('a later run gets the files back with their modes, links and times, unless the job had failed', async () => {
  const p = ciProject();
  const build =
    'mkdir -p "a (b)/empty"; cd "a (b)"; echo x > -run; chmod 750 ./-run; ln -s gone link; touch -d @1000.5 ./-run';
  const steps = cached(
    '${{ github.workspace }}/a (b)',
    'k',
    build,
    '$(cd a*; stat -c "%a %.1Y" ./-run; readlink link; ls -d e*)',
  );
  await p.runSteps([...steps, { run: 'false' }]);
  expect((await p.runSteps(steps)).noted).toEqual(['hit= 750 1000.5 gone empty']);
  expect((await p.runSteps(steps)).noted).toEqual(['hit=true 750 1000.5 gone empty']);
  expect(existsSync(join(p.path, 'a (b)'))).toBe(false);
});

test('a key made of the commit does not pass an old build off for an uncommitted edit', async () => {
  const p = ciProject({ source: 'old' });
  const steps = cached('built', 'build-${{ github.sha }}', 'cp source built', '$(cat built)');
  await p.runSteps(steps);
  expect((await p.runSteps(steps)).noted).toEqual(['hit=true old']);
  p.write('source', 'new');
  expect((await p.runSteps(steps)).noted).toEqual(['hit=false new']);
});

test("a branch sees the default branch's entries, and not the other way round", async () => {
  const p = ciProject();
  const steps = (key) => cached('built', key, 'echo $GITHUB_REF_NAME > built', '$(cat built)');
  await p.runSteps(steps('shared'));
  p.git('checkout', '--quiet', '-b', 'topic');
  expect((await p.runSteps([...steps('shared')])).noted).toEqual(['hit=true main']);
  await p.runSteps(steps('own'));
  p.git('checkout', '--quiet', 'main');
  expect((await p.runSteps(steps('own'))).noted).toEqual(['hit= main']);
});

test("what a job made outside its workspace comes back, but never over the person's files", async () => {
  const p = ciProject();
  const file = join(p.env.HOME, 'tool', 'version');
  const steps = cached(
    join(p.env.HOME, 'tool'),
    'k',
    'mkdir -p ~/tool; cp -n /dev/null ~/tool/version || true',
  );
  await p.runSteps(steps);
  rmSync(join(p.env.HOME, 'tool'), { recursive: true });
  expect((await p.runSteps(steps)).noted).toEqual(['hit=true']);
  writeFileSync(file, 'mine');
  expect((await p.runSteps(steps)).noted).toEqual(['hit=false']);
  expect(readFileSync(file, 'utf8')).toBe('mine');
});

test('files that name the folder they were made in are given only to a job in that folder', async () => {
  const p = ciProject();
  const steps = cached('venv', 'k', 'pwd > venv', '$(test "$(cat venv)" = "$PWD" && echo fits)');
  await p.runSteps(steps);
  expect((await p.runSteps([...steps, { run: 'false' }])).noted).toEqual(['hit=true fits']);
  // The failed job keeps that folder.
  expect((await p.runSteps(steps)).noted).toEqual(['hit= fits']);
});

test('past the limit, the entry used longest ago goes, and one that cannot fit is not saved', async () => {
  const p = ciProject();
  const hostEnv = { ...p.env, WORKFLOW_MCP_CACHE_MB: '1' };
  const save = (key, kB = 400) => [
    { run: `head -c ${kB}000 /dev/zero > blob` },
    { uses: 'actions/cache/save@v4', with: { path: 'blob', key } },
  ];
  const look = (key, id) => [
    { id, uses: 'actions/cache/restore@v4', with: { path: 'blob', key } },
    note(`${key}=\${{ steps.${id}.outputs.cache-hit }}`),
  ];
  const steps = [save('a'), save('b'), look('a', 'used'), save('c'), save('d', 2000)];
  const { noted, log } = await p.runSteps(
    [...steps, ...['a', 'b', 'c', 'd'].map((key) => look(key, key))].flat(),
    { hostEnv },
  );
  expect(noted).toEqual(['a=true', 'a=true', 'b=', 'c=true', 'd=']);
  expect(log).toContain('d was not saved: it takes 1.9 MB, and the whole cache may take 1.0 MB');
});
