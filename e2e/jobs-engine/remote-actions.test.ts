import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { temporaryFolder } from '../support/index.ts';
import { project, yaml } from './testing/project.ts';

const stage = (name: string) => `const { appendFileSync: add } = require('node:fs');
const { TRACE, GITHUB_STATE, STATE_last = '', GITHUB_ACTION_REF, INPUT_WORD } = process.env;
add(TRACE, ['${name}', GITHUB_ACTION_REF, INPUT_WORD, STATE_last].join(' ').trim() + '\\n');
console.log('::save-state name=last::${name}');`;

const TOOLS = {
  'action.yml':
    'inputs: { word: { default: hi } }\nruns: { using: node24, pre: pre.js, main: main.js, post: post.js }',
  ...Object.fromEntries(['pre', 'main', 'post'].map((name) => [`${name}.js`, stage(name)])),
  'outer/action.yml': 'runs: { using: composite, steps: [uses: $/inner] }',
  'inner/action.yml': `runs: { using: composite, steps: [{ shell: bash, run: 'cat "$GITHUB_ACTION_PATH/word" >> "$TRACE"' }] }`,
  'inner/word': 'first\n',
  '.github/workflows/shared.yml': 'on: workflow_call\njobs: { a: { steps: [uses: $/inner] } }',
};

/** Serves `octo/tools` over git's own protocol, on loopback. */
async function gitServer() {
  const tools = project('', TOOLS);
  tools.commitAll();
  tools.git('tag', '--annotate', '--message=One', 'v1');
  const root = temporaryFolder();
  mkdirSync(join(root, 'octo'));
  symlinkSync(tools.path, join(root, 'octo/tools'));
  const server = createServer((socket) => {
    const daemon = spawn('git', ['daemon', '--inetd', '--export-all', `--base-path=${root}`], {
      env: tools.env,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    socket.on('error', () => undefined).pipe(daemon.stdin.on('error', () => undefined));
    daemon.stdout.pipe(socket);
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = { GITHUB_SERVER_URL: `git://127.0.0.1:${(server.address() as AddressInfo).port}` };
  return { tools, env, close: () => server.close() };
}

test("a remote action's pre runs before the job's first step, and its post after the last", async () => {
  const { env } = await gitServer();
  const { run, trace } = project(yaml`
jobs:
  a:
    steps:
      - run: echo before >> "$TRACE"
      - uses: octo/tools@v1
      - { uses: octo/absent@v1, if: false }
      - run: echo after >> "$TRACE"`);
  expect((await run({ env })).exitCode).toBe(0);
  expect(trace()).toEqual(['pre v1 hi', 'before', 'main v1 hi pre', 'after', 'post v1 hi main']);
});

test('a branch is followed, a commit stays, and the cache serves when the server is gone', async () => {
  const { tools, env, close } = await gitServer();
  const { run, trace } = project(`jobs:
  a: { steps: [uses: octo/tools/outer@main, uses: octo/tools/inner@${tools.git('rev-parse', 'HEAD')}] }
  b: { uses: octo/tools/.github/workflows/shared.yml@main }`);
  await run({ env });
  tools.write('inner/word', 'second\n');
  tools.git('commit', '--quiet', '--all', '--message=Change');
  await run({ env });
  close();
  const offline = await run({ env });
  expect(trace().join(' ')).toBe('first first first second first second second first second');
  expect([offline.exitCode, offline.notices]).toEqual([0, expect.stringContaining('cached copy of main')]);
});

test.each([
  ['octo/absent@v1', /Cannot fetch octo\/absent@v1[^]*--skip-uses 'octo\/absent'/],
  ['octo/tools@v9', /no tag or branch "v9"/],
  ['octo/tools/../x@v1', /is neither/],
])('%s fails its step', async (uses, message) => {
  const { env } = await gitServer();
  const result = await project(`jobs: { a: { steps: [uses: ${uses}] } }`).run({ env });
  expect(result).toMatchObject({
    exitCode: 1,
    failedStep: uses,
    errorMessage: expect.stringMatching(message),
  });
});

test.each(['if: false', 'continue-on-error: true'])(
  'a tag that the server lacks fails the job before its first step, despite %s',
  async (key) => {
    const { env } = await gitServer();
    const { run, trace } = project(
      `jobs: { a: { steps: [run: 'echo ran >> "$TRACE"', { uses: octo/tools@v9, ${key} }] } }`,
    );
    expect([(await run({ env })).exitCode, trace()]).toEqual([1, []]);
  },
);

test('another repository is checked out into a path of its own, and never over the workspace', async () => {
  const { env } = await gitServer();
  const { run, read } = project(`jobs: { a: { steps: [
    { uses: actions/checkout@v4, with: { repository: octo/tools, ref: v1, path: tools } },
    { uses: actions/checkout@v4, with: { repository: octo/tools } }] } }`);
  expect((await run({ env })).errorMessage).toContain('that is never changed');
  expect(read('tools/inner/word')).toBe('first\n');
});

test('such a checkout follows its branch on the next run, unless somebody has committed in it', async () => {
  const { tools, env } = await gitServer();
  const { run, read, git } = project(
    'jobs: { a: { steps: [{ uses: actions/checkout@v4, with: { repository: octo/tools, path: tools } }] } }',
  );
  const wordAfter = async (word: string) => {
    tools.write('inner/word', word);
    tools.commitAll();
    await run({ env });
    return read('tools/inner/word');
  };
  expect([await wordAfter('one'), await wordAfter('two')]).toEqual(['one', 'two']);
  git('-C', 'tools', 'commit', '--quiet', '--allow-empty', '--message=Mine');
  expect(await wordAfter('three')).toBe('two');
});
