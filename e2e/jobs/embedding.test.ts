import { packageRoot } from '@terminator-kit/core';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installedPackage, NODES, run, succeeded } from '../support/index.ts';
import { project } from './testing/project.ts';

let installed;
beforeAll(async () => void (installed = await installedPackage()), 500_000);
const hostFile = (name: string) => join(mkdtempSync(join(installed.project, 'host-')), name);

test('a host runs, watches, recovers and interrupts workflows, and keeps its terminal and signals', async () => {
  const p = project({
    'w.yml': `jobs:
  write: { steps: [{ name: Ask, customRun: { prompt: '\${{ env.WORKFLOW_CONTEXT }}' } }] }
  check: { needs: write, steps: [{ name: Check, interactiveRun: 'echo out; echo err >&2; test -e mended' }] }`,
    'slow.yml': 'jobs: { wait: { steps: [{ run: sleep 100 }] } }',
  });
  const host = hostFile('host.mjs');
  cpSync(new URL('fixtures/quiet-host.mjs', import.meta.url), host);
  const { code, stdout, stderr } = await run(NODES[20], [host], p);
  expect([code, stderr]).toEqual([0, '']);
  const found = JSON.parse(stdout);
  const failure = (text: string) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });
  expect(found).toMatchObject({
    handled: [],
    customPrompt: 'Write it',
    failed: failure('out'),
    badInput: failure('"workflowPath" is required'),
    schemaAccepts: [true, false],
    owner: 'host',
    jobs: [
      { name: 'write', status: 'completed', steps: [{ name: 'Ask', ref: { kind: 'agent', id: '7' } }] },
      { name: 'check', status: 'completed' },
    ],
    wrongId: failure('not another'),
    interrupted: [130, 'interrupted'],
  });
  expect(found.recovered.isError).toBeUndefined();
  expect(found.logged.join()).toContain('slow');
  expect([...new Set(found.events)]).toEqual([
    'runStarted first',
    'step Ask running',
    'step Ask completed',
    'step Check running',
    'step Check failed',
    'runFinished first',
  ]);
  expect(found.exports).toEqual([
    ...['WORKFLOW_DECISION_FILE_ENV', 'WORKFLOW_DECISION_STEERING_ENV', 'WORKFLOW_DECISION_STEERING_HOST'],
    ...[
      'WorkflowRegistryService',
      'WorkflowTerminalService',
      'createEmbeddedWorkflowFeature',
      'diagnoseWorkflow',
      'gateStepDecision',
    ],
    ...[
      'readStepDecision',
      'readWorkflowCatalog',
      'readWorkflowProgress',
      'summarizeWorkflow',
      'summarizeWorkflowProgress',
    ],
  ]);
});

test("the manual's host type-checks and runs", async () => {
  const host = hostFile('host.mts');
  writeFileSync(
    host,
    /```ts\n(.*?)```/s.exec(readFileSync(join(installed.root, 'docs/guide/embedding.md'), 'utf8'))![1],
  );
  const flags = [
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--types',
    'node',
    '--typeRoots',
    join(packageRoot(), 'node_modules/@types'),
  ];
  await succeeded(
    run(NODES[24], [join(packageRoot(), 'node_modules/typescript/bin/tsc'), ...flags, host], {
      cwd: dirname(host),
    }),
  );
  const p = project({ 'ci.workflow.yml': 'jobs: { test: { steps: [{ name: Unit tests, run: "true" }] } }' });
  expect(await succeeded(run(NODES[24], [host], p))).toMatch(/test > Unit tests: completed\n.*success/s);
});

test('the root has every name of terminator-kit/jobs, and loads it only when one is used', async () => {
  const host = hostFile('root.mjs');
  cpSync(new URL('fixtures/root-host.mjs', import.meta.url), host);
  const p = project({ 'w.yml': 'jobs: { a: { steps: [run: "true"] } }' });
  const { stdout, stderr } = await run(NODES[20], [host], p);
  expect([stderr, JSON.parse(stdout)]).toEqual([
    '',
    { loaded: [false, true], exitCode: 0, instances: [true, true, true], runs: 1, differing: [] },
  ]);
});

test('nothing that terminator-kit/jobs imports is desktop code', () => {
  const files = new Set([join(installed.root, 'dist/jobs.js')]);
  const sources = new Set();
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    for (const [, path] of text.matchAll(/(?:from |import ?\(?)"(\.\.?\/[^"]+\.js)"/g))
      files.add(join(dirname(file), path));
    for (const [, name] of text.matchAll(/^\/\/ (?:packages|apps)\/([\w-]+)\//gm)) sources.add(name);
  }
  expect([...sources].sort()).toEqual([
    'agents',
    'core',
    'job-model',
    'job-runner',
    'job-tools',
    'process',
    'run-registry',
    'win32',
    'workspace',
  ]);
});
