import { jest } from '@jest/globals';
import fc from 'fast-check';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import {
  readWorkflowProgress,
  safeSegment,
  slugOf,
  summarizeWorkflowProgress,
  WorkflowRegistryService,
} from './index.ts';

let registry: WorkflowRegistryService;
beforeEach(
  () =>
    void (registry = new WorkflowRegistryService(
      mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'registry-')),
    )),
);
afterEach(() => jest.restoreAllMocks());

const register = (name = 'Run', workspace?: string) =>
  registry.register({ workflowPath: '/w/ci.workflow.yml', name, workspace });
const failedRun = async (name?: string) => (await register(name)).finish({ outcome: 'failed', exitCode: 1 });

function rewrite(record, changes) {
  const path = join(registry.runDirectoryFor(record), 'run.json');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...changes }));
}

test('a record is private, takes a free key and moves with its stage', async () => {
  await failedRun('Fix the Build!');
  const run = await register('fix the build');
  expect(run.record).toMatchObject({
    runKey: 'fix-the-build-2',
    workflowId: 'ci.workflow',
    formatVersion: 1,
  });
  expect(statSync(join(run.directory, 'run.json')).mode & 0o777).toBe(0o600);
  await run.finish({ outcome: 'skipped', exitCode: 2 });
  expect(run.directory).toBe(join(registry.workspacesDirectory(), 'default/completed/fix-the-build-2'));
  await expect(registry.readRunByKey('default', 'running', 'fix-the-build-2')).rejects.toThrow(
    'There is no run',
  );
  expect(await registry.listRunsPage({ page: 2, pageSize: 1 })).toMatchObject({
    total: 2,
    totalPages: 2,
    hasNextPage: false,
    hasPreviousPage: true,
  });
});

test('a watcher is given the live runs, and no run that ended long before its last look', async () => {
  await failedRun('ended');
  await register('live');
  const keysSince = async (time: number) =>
    (await registry.listRuns(undefined, { since: time })).map(({ runKey }) => runKey);
  expect((await keysSince(Date.now() - 60_000)).sort()).toEqual(['ended', 'live']);
  expect(await keysSince(Date.now() + 60_000)).toEqual(['live']);
});

test('a key in two workspaces needs the workspace', async () => {
  await Promise.all([register('twin', 'a'), register('twin', 'b')]);
  await expect(registry.findRun({ runKey: 'twin' })).rejects.toThrow('exists in workspaces a, b');
  expect((await registry.findRun({ runKey: 'twin', workspace: 'b' })).workspace).toBe('b');
});

test('any name gives a key that is one safe folder name', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'binary', maxLength: 300, size: 'max' }),
      (name) => void safeSegment('run key', slugOf(name)),
    ),
    { seed: 1 },
  );
});

test('a run whose pid now belongs to another process is stale', async () => {
  const { record } = await register();
  rewrite(record, { pid: 1, executionCursor: { phase: 'jobs', job: 'build' } });
  expect(await registry.reconcile()).toMatchObject([
    { stage: 'error', outcome: 'interrupted', failedJob: 'build' },
  ]);
});

test('a runner killed between its verdict and the move keeps the verdict', async () => {
  rewrite((await register()).record, { pidStart: 'earlier', outcome: 'success', exitCode: 0 });
  await expect(registry.claimRunRecovery('default', 'run')).rejects.toThrow('has completed');
  expect(await registry.reconcile()).toMatchObject([{ stage: 'completed', outcome: 'success' }]);
});

test('a claim can be retaken only once it is released, its process is dead or a minute has passed', async () => {
  const record = await failedRun();
  const claim = () => registry.claimRunRecovery('default', 'run', 'session');
  const first = await claim();
  await expect(claim()).rejects.toThrow('already claimed');
  await registry.releaseRunRecoveryClaim('default', 'run', first.claimId);
  rewrite(record, { recoveryClaim: { ...(await claim()), pidStart: 'earlier' } });
  const overtaken = await claim();
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 61_000);
  const last = await claim();
  await expect(registry.promoteRecovery(record, overtaken.claimId)).rejects.toThrow('already claimed');
  expect((await registry.promoteRecovery(record, last.claimId)).record).toMatchObject({
    stage: 'running',
    env: { PI_SESSION_ID: 'session' },
  });
});

test('a replay ignores the requests and the torn line of the attempt before', async () => {
  const run = await register();
  await registry.requestStop('default', 'run');
  appendFileSync(join(run.directory, 'progress.ndjson'), '{"type":"job","sta');
  const record = await run.finish({ outcome: 'interrupted', exitCode: 130 });
  const replay = await registry.promoteRecovery(
    record,
    (await registry.claimRunRecovery('default', 'run')).claimId,
  );
  await replay.pauseIfRequested();
  replay.progress({ type: 'job', status: 'running', job: 'a' });
  expect(replay.stopSignal.aborted).toBe(false);
  expect(readWorkflowProgress(replay.directory)).toMatchObject([{ job: 'a' }]);
});

test('a stop ends a pause', async () => {
  const run = await register();
  expect((await registry.requestPause('default', 'run')).executionState).toBe('pause_requested');
  const paused = run.pauseIfRequested();
  await registry.requestStop('default', 'run', 'enough');
  const keepAlive = setInterval(() => undefined, 1000);
  await paused.finally(() => clearInterval(keepAlive));
  expect(run.stopReason).toBe('enough');
});

test('a damaged or newer record hides no other, and says what is wrong when it is named', async () => {
  const [damaged, newer] = [await failedRun('damaged'), await failedRun('newer'), await failedRun('sound')];
  writeFileSync(join(registry.runDirectoryFor(damaged), 'run.json'), '{');
  rewrite(newer, { formatVersion: 2 });
  writeFileSync(join(registry.workspacesDirectory(), 'default/error/.DS_Store'), '');
  expect(await registry.listRuns()).toMatchObject([{ runKey: 'sound' }]);
  await expect(registry.findRun({ runKey: 'damaged' })).rejects.toThrow('is damaged');
  await expect(registry.findRun({ runKey: 'newer' })).rejects.toThrow('newer release');
});

test('a listing names the records that it cannot read', async () => {
  const path = join(registry.runDirectoryFor(await failedRun()), 'run.json');
  writeFileSync(path, '{');
  const complaints: string[] = [];
  await registry.listRuns(undefined, { onUnreadable: ({ message }) => complaints.push(message) });
  expect(complaints).toEqual([`${path} is damaged or cannot be read`]);
});

test('a run stored in format 1 is read and can be recovered', async () => {
  const directory = join(registry.workspacesDirectory(), 'default/error/sample');
  mkdirSync(directory, { recursive: true });
  cpSync(new URL('fixtures/format-1', import.meta.url), directory, { recursive: true });
  const record = await registry.findRun({ runKey: 'sample' });
  expect(record).toMatchObject({ outcome: 'failed', failedJob: 'second' });
  expect(summarizeWorkflowProgress(readWorkflowProgress(directory))).toMatchObject([
    { name: 'first', status: 'completed' },
    { name: 'second', status: 'failed', steps: [{ name: 'Check', status: 'failed' }] },
  ]);
  const replay = await registry.promoteRecovery(
    record,
    (await registry.claimRunRecovery('default', 'sample')).claimId,
  );
  expect(replay.readState()).toBeDefined();
});
