import { WorkflowRegistryService } from '@terminator-kit/run-registry';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createEmbeddedWorkflowFeature } from './feature.ts';

const cwd = mkdtempSync(join(tmpdir(), 'embedded-'));
afterAll(() => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, 'w.yml'), 'jobs: { a: { steps: [run: touch ran] } }');

const registry = new WorkflowRegistryService(join(cwd, 'home'));
const feature = createEmbeddedWorkflowFeature({ registry });
const tools = Object.fromEntries(
  [...feature.createTools(), feature.runTool].map((tool) => [tool.name, tool]),
);

/** As a host that registers the Zod schema does: it parses first. */
async function call(name: string, input: object) {
  const tool = tools[name]!;
  const { content, isError = false } = await tool.execute(tool.getInputSchema().parse(input));
  return { isError, text: content[0]!.text };
}

async function expectNothingHappened() {
  expect([existsSync(join(cwd, 'ran')), await registry.listRuns()]).toEqual([false, []]);
}

describe.each(['launch_workflow', 'run_workflow'])('%s', (name) => {
  test("takes all of workflow-mcp's arguments, and a dry run only gives the plan", async () => {
    const given = {
      workspace: 'w',
      runner: 'claude',
      name: 'n',
      env: { A: 'b' },
      prompt: 'p',
      job: 'a',
      inputs: {},
    };
    const own = name === 'run_workflow' && { cliAgent: 'claude', skipLaunch: true };
    expect(await call(name, { workflowPath: 'w.yml', cwd, dryRun: true, ...given, ...own })).toEqual({
      isError: false,
      text: 'Dry run of w. Nothing is run or recorded.\na\n  - step 1\n    $ touch ran\n',
    });
    await expectNothingHappened();
  });

  test('refuses an unknown argument before anything runs', async () => {
    expect(await call(name, { workflowPath: 'w.yml', cwd, dry: true })).toEqual({
      isError: true,
      text: expect.stringContaining('no argument "dry"'),
    });
    await expectNothingHappened();
  });
});

test.each([
  ['stop_workflow', { reason: 'r' }],
  ['control_workflow', { action: 'pause', reason: 'r', expectedRunId: 'i' }],
  ['recover_workflow', { job: 'a', runner: 'claude', dryRun: true }],
])("%s takes workflow-mcp's arguments, and no others", async (name, own) => {
  const input = { runKey: 'gone', workspace: 'w', ...own };
  expect((await call(name, input)).text).toMatch(/^There is no run/);
  expect((await call(name, { ...input, force: true })).text).toMatch(/^\w+ has no argument "force"/);
});

test("follow_workflow and open_workflow hand the host's view a run of their own session, and no other", async () => {
  const own = new WorkflowRegistryService(join(cwd, 'viewed'));
  const shown = [];
  const view = { follow: ({ runKey }) => void shown.push(runKey), open: async () => 'Opened' };
  const host = createEmbeddedWorkflowFeature({ registry: own, view });
  writeFileSync(join(cwd, 'quiet.yml'), 'jobs: { a: { steps: [run: "true"] } }');
  await host.runService.run({ workflowPath: 'quiet.yml', cwd, name: 'seen' });
  const use = async (made, name) =>
    (await made.find((tool) => tool.name === name).execute({ runKey: 'seen' })).content[0].text;

  expect(await use(host.createTools(), 'follow_workflow')).toBe('The user can now see seen.');
  expect(await use(host.createTools(), 'open_workflow')).toBe('Opened');
  expect(await use(host.createTools({ ownerSessionId: () => 'other' }), 'follow_workflow')).toMatch(/no run/);
  expect(shown).toEqual(['seen']);
  const blind = createEmbeddedWorkflowFeature({ registry: own });
  expect(await use(blind.createTools(), 'open_workflow')).toMatch(/no view.*tail_workflow/s);
});
