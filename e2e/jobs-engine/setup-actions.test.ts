import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ciProject, note } from './testing/ci-project.ts';

/** It has one Node, 12.22.6, and counts how often it installs it. */
const INSTALLER = `#!/bin/sh
for word; do [ "$last" = --prefix ] && prefix=$word; last=$word; done
case $last in nodejs'>=12.'*|nodejs==12.22.6) ;; *) echo '{"solver_problems":[]}'; exit 1;; esac
echo '{"actions":{"LINK":[{"name":"nodejs","version":"12.22.6"}]}}'
case "$*" in *--dry-run*) exit;; esac
echo fetched >> "$TRACE"; mkdir -p "$prefix/bin"
printf '#!/bin/sh\\necho 12.22.6; [ "$1" != -p ] || echo "$0"\\n' > "$prefix/bin/node"; chmod +x "$prefix/bin/node"
`;

function withInstaller(files = {}) {
  const p = ciProject({ 'bin/micromamba': INSTALLER, ...files });
  p.env.PATH = [join(p.path, 'bin'), p.env.PATH].join(delimiter);
  return p;
}
const setUp = (tool, inputs) => ({ uses: `actions/setup-${tool}@v6`, with: inputs });

test("a version that the host lacks is fetched once, and the host's is used when it fits", async () => {
  const p = withInstaller();
  const steps = [12, '>=20'].flatMap((version) => [
    setUp('node', { 'node-version': version }),
    note('$(node -v)'),
  ]);
  expect((await p.runSteps(steps)).noted).toEqual(['fetched', '12.22.6', process.version]);
  expect((await p.runSteps(steps)).noted).toEqual(['12.22.6', process.version]);
});

test('a version file is read as version managers write it', async () => {
  const files = {
    '.nvmrc': '\uFEFF# pinned\r\nv12 # for the old server\r\n\r\n',
    '.node-version': 'lts/erbium',
    '.tool-versions': 'python 3.9.1\nnodejs 12.22.6\n',
    'mise.toml': '[tools]\nnode = "12"\n',
    'package.json': '{ "dependencies": { "node": "20" }, "engines": { "node": "^12.20" } }',
    'app/package.json': '{ "volta": { "extends": "../package.json" } }',
  };
  const steps = Object.keys(files).map((file) => setUp('node', { 'node-version-file': file }));
  const { log } = await withInstaller(files).runSteps(steps);
  expect(log.match(/Using node \S+/g)).toEqual(steps.map(() => 'Using node 12.22.6'));
});

test.each([
  ['node', { 'node-version': 9 }, 'node 9 cannot be had: conda-forge has no such version'],
  ['node', { 'node-version': '22-nightly' }, 'node 22-nightly cannot be had'],
  ['node', { 'node-version-file': '.nvmrc' }, '.nvmrc'],
  ['node', { mirror: 'http://127.0.0.1:1' }, 'the input "mirror" cannot be honoured'],
  ['node', { cache: 'npm' }, 'needs a file that matches package-lock.json'],
  ['python', { architecture: 'sparc' }, '"architecture: sparc" cannot be had'],
  ['java', { distribution: 'graalvm', 'java-version': 21 }, '"distribution: graalvm" cannot be had'],
])('setup-%s fails with %j', async (tool, inputs, reason) => {
  const { exitCode, errorMessage, noted } = await withInstaller().runSteps([
    setUp(tool, inputs),
    note('went on'),
  ]);
  expect({ exitCode, errorMessage, noted }).toEqual({
    exitCode: 1,
    errorMessage: expect.stringContaining(reason),
    noted: [],
  });
});

test("a file that is given a prompt keeps the host's tool, with a warning", async () => {
  const steps = [setUp('node', { 'node-version': 12 }), note('$(node -v)')];
  const { noted, log } = await withInstaller().runSteps(steps, { prompt: 'Do it' });
  expect(noted).toEqual([process.version]);
  expect(log).toContain('warning: The workflow asks for node 12');
});

test("registry-url replaces the person's registry, and a global install stays with the job", async () => {
  const manifest = { name: 'greeter', version: '1.0.0', bin: { greeter: 'cli.sh' } };
  const p = ciProject({ 'package.json': JSON.stringify(manifest), 'cli.sh': '#!/bin/sh\necho hello\n' });
  writeFileSync(join(p.env.HOME, '.npmrc'), 'registry=http://127.0.0.1:1/personal/\n');
  const prefix = join(p.env.HOME, 'npm');
  const hostEnv = {
    ...p.env,
    npm_config_prefix: prefix,
    npm_config_registry: 'http://127.0.0.1:1/exported/',
  };
  const steps = [
    setUp('node', { 'registry-url': 'http://127.0.0.1:1/team' }),
    { run: 'npm install --global --offline --no-audit --no-update-notifier .' },
    note('$(npm config get registry) $(greeter)'),
  ];
  expect((await p.runSteps(steps, { hostEnv })).noted).toEqual(['http://127.0.0.1:1/team/ hello']);
  expect(existsSync(prefix) ? readdirSync(prefix) : []).toEqual([]);
});

test('without setup-python, Python still installs into a folder of the job', async () => {
  const places =
    'import site, sysconfig; print(sysconfig.get_path("purelib")); print(site.getusersitepackages())';
  const { noted } = await ciProject().runSteps([note(`$(python -c '${places}' | grep -cF "$RUNNER_TEMP")`)]);
  expect(noted).toEqual(['2']);
});

test('a test that gives git a home of its own gets the configuration there', async () => {
  const run = `git config --global user.name Job; mkdir home; printf '[user]\\nname = Test' > home/.gitconfig`;
  const { noted } = await ciProject().runSteps([
    { run },
    note('$(HOME=$PWD/home git config user.name) $(git config user.name)'),
  ]);
  expect(noted).toEqual(['Test Job']);
});
