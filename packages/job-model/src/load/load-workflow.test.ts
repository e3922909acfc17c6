import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { schemaNodes } from '../model/schema-nodes.ts';
import type { StepSyntax } from '../model/step-syntax.ts';
import { loadAction } from './load-action.ts';
import { loadWorkflow } from './load-workflow.ts';

const { listOf, mapOf, or, ref, text } = schemaNodes;
const say: StepSyntax<{ words: string }> = {
  markers: ['say'],
  gitHubKeys: { say: or(mapOf(text()), 'string') },
  ownKeys: { voice: text() },
  scriptKeys: ['say'],
  read: (written) => ({ words: written.say }),
  label: ({ words }) => `Say ${words}`,
  check: ({ words }, check) => void (words === '' && check.error('silent', ['say'], 'Nothing to say.')),
  fitsAction: () => true,
};
const choir: StepSyntax = {
  markers: ['choir'],
  sharedKeys: { choir: listOf(ref('step')) },
  read: (_written, membersOf) => ({ singers: membersOf('choir') }),
};
const KINDS = { say, choir };

const folder = mkdtempSync(join(tmpdir(), 'model-'));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name: string, content: string) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}
const load = (steps: string, name = 'w.yml') =>
  loadWorkflow(KINDS, write(name, `jobs: { a: { steps: [${steps}] } }`));

test('a loaded step has its kind, its label, the common keys, and only what its kind read', () => {
  expect(
    load('{ say: hi, voice: low, id: one }, { choir: [{ name: Bass, say: ho }] }').workflow!.jobs[0]!.steps,
  ).toEqual([
    { kind: 'say', label: 'Say hi', id: 'one', words: 'hi' },
    { kind: 'choir', label: 'step 2', singers: [{ kind: 'say', label: 'Bass', name: 'Bass', words: 'ho' }] },
  ]);
});

test.each([
  ['{ id: x }', 'step-kind', 22, /needs one of say or choir/],
  ['{ say: a, choir: [] }', 'step-kind', 22, /cannot have both say and choir/],
  ['{ say: [] }', 'schema', 29, /"say" must be/],
  ['{ choir: [{ say: "" }] }', 'silent', 39, /Nothing to say/],
  ['{ say: "${{ env.WORKFLOW_CONTEXT }}" }', 'script-injection', 29, /pasted into the script/],
  ['{ name: A, say: { x: a } }, { name: B, say: { y: b } }', 'no-common-runner', 38, /\[x\] and \[y\]/],
])('%s is reported as %s', (steps, code, column, message) => {
  expect(load(steps).findings).toMatchObject([
    { code, position: { column }, message: expect.stringMatching(message) },
  ]);
});

test.each([
  ['say: a', 'w.yml', true, false],
  ['say: a', '.github/workflows/w.yml', true, true],
  ['{ say: a, voice: low }', '.github/workflows/w.yml', false, false],
  ['{ say: a, artifacts: [a] }', '.github/workflows/w.yml', false, false],
  ['{ name: A, say: { x: a } }', '.github/workflows/w.yml', false, false],
  ['choir: [say: a]', 'w.yml', false, false],
  ['choir: [say: a]', '.github/workflows/w.yml', true, true],
  ['choir: [{ say: a, voice: low }]', '.github/workflows/w.yml', false, false],
])('the policy of %s in %s', (steps, name, setsCiVariables, refusesUnknownKeys) => {
  expect(load(steps, name).workflow!.policy).toMatchObject({ setsCiVariables, refusesUnknownKeys });
});

test("a composite action's steps are read by the same table", () => {
  const action = (steps: string) =>
    loadAction(KINDS, dirname(write('a/action.yml', `runs: { using: composite, steps: [${steps}] }`)), './a');
  expect(action('say: hi').steps).toEqual([{ kind: 'say', label: 'Say hi', words: 'hi' }]);
  for (const steps of ['choir: [say: hi]', '{ say: hi, choir: [] }', 'id: x'])
    expect(() => action(steps)).toThrow(/action\.yml:1:35: A step of an action needs/);
});
