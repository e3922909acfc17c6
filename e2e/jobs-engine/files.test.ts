import { packageRoot } from '@terminator-kit/core';
import {
  diagnoseWorkflow,
  parseWorkflowFile,
  summarizeWorkflow,
  WORKFLOW_SCHEMA,
} from '@terminator-kit/job-runner';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FILE, project } from './testing/project.ts';

const JOBS = 'jobs: { a: { steps: [run: "true"] } }';
const step = (keys: string) => `jobs: { a: { steps: [{ ${keys} }] } }`;

function findings(workflow: string, files?: Record<string, string>, runConfigKeys?: string[]) {
  return diagnoseWorkflow(join(project(workflow, files).path, FILE), { runConfigKeys }).diagnostics;
}

test('imports and templates merge deeply, with the importer and the job on top', () => {
  const { path } = project(
    `imports: [lib/first.yml, lib/second.yml]
env: { C: own }
jobs:
  .quiet: { env: { QUIET: 1 }, steps: [run: replaced] }
  build: { extends: [.quiet, node], env: { NODE: 22 } }`,
    {
      'lib/first.yml': 'imports: [deep/base.yml]\nenv: { A: first, B: first }\ntags: [one]',
      'lib/second.yml': 'imports: [deep/base.yml]\nenv: { B: second, C: second }\ntags: [two]',
      'lib/deep/base.yml': 'templates: { node: { env: { NODE: 20, NPM: 10 }, steps: [run: npm ci] } }',
    },
  );
  const { env, tags, jobs } = parseWorkflowFile(join(path, FILE));
  expect([env, tags, Object.keys(jobs)]).toEqual([{ A: 'first', B: 'second', C: 'own' }, ['two'], ['build']]);
  expect(jobs.build).toMatchObject({ env: { QUIET: 1, NODE: 22, NPM: 10 }, steps: [{ run: 'npm ci' }] });
});

test('a fault is placed in the file that it came from', () => {
  const [found] = findings('imports: [lib.yml]\njobs: { build: { extends: base } }', {
    'lib.yml':
      'templates:\n  base:\n    steps:\n      - name: Compile\n        interactiveRun: [command: gone]',
  });
  expect(found).toMatchObject({
    code: 'unknown-command',
    location: 'jobs.build › Compile',
    position: { file: expect.stringMatching(/lib\.yml$/), line: 5, column: 35 },
  });
});

const bomb = Array.from(
  { length: 12 },
  (_, n) => `k${n}: &k${n} [${Array(9).fill(n ? `*k${n - 1}` : 'x')}]`,
).join('\n');

test.each([
  ['error', 'yaml', 'jobs: [', /./],
  ['error', 'yaml', `${bomb}\n${JOBS}`, /alias/i],
  ['error', 'yaml', `env: &loop { A: *loop }\n${JOBS}`, /alias/i],
  ['error', 'schema', 'name: x', /needs the key "jobs"/],
  ['error', 'schema', 'jobs: { a: { steps: run } }', /"steps" must be a list/],
  ['error', 'import-missing', `imports: [gone.yml]\n${JOBS}`, /gone\.yml does not exist/],
  ['error', 'import-cycle', `imports: [${FILE}]\n${JOBS}`, /cycle/],
  ['error', 'extends', 'jobs: { a: { extends: a, steps: [run: x] } }', /cycle/],
  [
    'error',
    'unknown-need',
    'jobs: { build: { steps: [run: x] }, b: { needs: biuld, steps: [run: x] } }',
    /Did you mean "build"/,
  ],
  [
    'error',
    'needs-cycle',
    'jobs: { a: { needs: b, steps: [run: x] }, b: { needs: a, steps: [run: x] } }',
    /a, b/,
  ],
  ['error', 'reserved-job-id', 'tags: []\njobs: { post: { steps: [run: x] } }', /reserved/],
  [
    'error',
    'step-kind',
    'jobs: { a: { steps: [uses: actions/setup-go@v5, approve: Ship, run: x] } }',
    /would lose/,
  ],
  ['error', 'needs-docker', 'jobs: { a: { container: node, steps: [run: x] } }', /Docker/],
  ['error', 'no-common-runner', 'jobs: { a: { steps: [run: { x: a }, run: { y: b }] } }', /\[x\] and \[y\]/],
  ['error', 'unsafe-path', step('run: x, artifacts: [a/../../b]'), /inside the run directory/],
  ['error', 'unsafe-path', `run-directory: { entries: [path: /etc] }\n${JOBS}`, /inside the run directory/],
  ['error', 'step-kind', step('name: Empty'), /needs one of/],
  ['error', 'step-kind', step('parallel: [interactiveRun: x]'), /parallel group/],
  [
    'error',
    'restart-target',
    'jobs: { a: { steps: [{ run: x, restart-from: b }] }, b: { steps: [run: x] } }',
    /runs after/,
  ],
  ['error', 'command-template', `commands: { bot: { run: "{{ prompt | shel }}" } }\n${JOBS}`, /shel/],
  ['error', 'expression', step('run: "${{ evn.X }}"'), /evn/],
  ['error', 'expression', step('run: "${{ env.X"'), /no closing/],
  ['error', 'unknown-key', step('run: x, timeout-minute: 1'), /Did you mean "timeout-minutes"/],
  ['error', 'unknown-key', step('run: x, enabled: false'), /Only "if" decides/],
  ['warning', 'unknown-key', step('run: x, owner: Ada'), /"owner" is unknown/],
  ['warning', 'reserved-path', step('run: x, artifacts: [output.log]'), /runner itself writes/],
  ['warning', 'custom-run-without-fallback', step('customRun: { prompt: x }'), /only customRun/],
  ['warning', 'undeclared-input', step('run: x, env: { A: "${{ inputs.gone }}" }'), /"gone" is not declared/],
  ['warning', 'unread-run-config', step('interactiveRun: x, runConfig: { modle: a }'), /"modle"/],
  [
    'warning',
    'script-injection',
    step('run: "echo ${{ env.WORKFLOW_CONTEXT }}"'),
    /Use "\$WORKFLOW_CONTEXT"/,
  ],
  [
    'warning',
    'script-injection',
    `on: { workflow_dispatch: { inputs: { n: { type: number }, word: {} } } }\n${step('run: "echo ${{ inputs.n }} ${{ inputs.word }}"')}`,
    /inputs.word.*through "env"/,
  ],
  ['error', 'matrix', 'jobs: { a: { strategy: { matrix: { n: [] } }, steps: [run: x] } }', /at least one/],
  ['error', 'unknown-step', step('wait: server'), /No earlier background step/],
  ['error', 'step-kind', step('wait-all: true, background: true'), /both wait-all and background/],
  ['error', 'step-kind', step('parallel: [wait-all: true]'), /where wait-all is not allowed/],
  ['error', 'step-kind', step('parallel: [parallel: [run: x]]'), /another group/],
  ['warning', 'constant-condition', step('run: x, if: "${{ false }} && true"'), /always true/],
])('%s %s (%#)', (level, code, workflow, message) => {
  expect(findings(workflow)).toMatchObject([{ level, code, message: expect.stringMatching(message) }]);
});

test("with the host's keys known, an unread runConfig key is an error", () => {
  const workflow = step('interactiveRun: x, runConfig: { model: a, modle: b }');
  expect(findings(workflow, {}, ['model'])).toMatchObject([
    { level: 'error', message: expect.stringContaining('"modle"') },
  ]);
});

test('a refused launch, like a dry run, registers and runs nothing', async () => {
  const { run, env, trace, write } = project(
    `launch-command: echo launched >> "$TRACE"\n${step('run: echo ran >> "$TRACE"')}`,
  );
  expect((await run({ dryRun: true })).notices.match(/echo ran/g)).toHaveLength(1);
  await expect(run({ workspace: '../up' })).rejects.toThrow('not a valid workspace');
  write(FILE, step('run: x, artifacts: [../out]'));
  await expect(run()).rejects.toThrow(/flow\.workflow\.yml:1:\d+: The artifact/);
  expect([existsSync(env.WORKFLOW_MCP_HOME), trace()]).toEqual([false, []]);
});

test('doctor fails on errors, and on warnings only when strict', async () => {
  const { cli } = project(step('run: x, nmae: y'), { 'bad.yml': 'jobs: {}' });
  const [plain, strict, bad] = await Promise.all([
    cli('doctor', '.'),
    cli('doctor', FILE, '--strict', '--format', 'json'),
    cli('doctor', 'bad.yml'),
  ]);
  expect([plain.code, strict.code, bad.code]).toEqual([0, 1, 1]);
  expect(plain.stdout).toMatch(/^flow\.workflow\.yml:1:32: warning: .*"name"/);
  expect(JSON.parse(strict.stdout).diagnostics).toMatchObject([
    { code: 'unknown-key', location: 'jobs.a › step 1' },
  ]);
});

test('list-workflows finds both kinds of file, broken ones included', async () => {
  const { cli } = project(`name: Flow\ndescription: Does it\ntags: [ci]\n${JOBS}`, {
    'deep/broken.workflow.yaml': 'jobs: [',
    '.github/workflows/ci.yml': JOBS,
    'node_modules/x/no.workflow.yml': JOBS,
    'other.yml': JOBS,
  });
  expect(JSON.parse((await cli('list-workflows', '--format', 'json')).stdout)).toMatchObject([
    { path: '.github/workflows/ci.yml', name: 'ci' },
    { path: 'deep/broken.workflow.yaml', error: expect.any(String) },
    { path: FILE, name: 'Flow', description: 'Does it', tags: ['ci'] },
  ]);
});

test('a summary lists triggers, inputs, jobs and runners', () => {
  const { path } = project(
    `on: { workflow_dispatch: { inputs: { to: { required: true } } } }\n${step('run: { pi: x }')}`,
  );
  expect(summarizeWorkflow(join(path, FILE))).toMatchObject({
    triggers: ['workflow_dispatch'],
    inputs: [{ name: 'to', required: true }],
    jobs: [{ name: 'a', steps: ['step 1'] }],
    runners: ['pi'],
  });
});

test('the schema for editors is the one that validation uses', () => {
  const shipped = readFileSync(join(packageRoot(), 'schemas/job-workflow.schema.json'), 'utf8');
  expect(JSON.parse(shipped)).toEqual(WORKFLOW_SCHEMA);
});
