import { SCALARS, type SchemaNode, schemaNodes } from './schema-nodes.ts';
import type { StepSyntaxes } from './step-syntax.ts';
import type { CommonKeys } from './step.ts';

const { listOf, mapOf, names, or, record, ref, scalar, text, typed, values } = schemaNodes;

const noEffect: SchemaNode = { description: 'Accepted, and has no effect on the host.' };
const refused: SchemaNode = { description: 'Needs Docker, so a job that has it cannot be run.' };
const steps = listOf(ref('step'), 'Steps, run in order.');
const shared = {
  name: scalar('The label in logs and reports.'),
  if: scalar('Runs only when this expression holds.'),
  env: values('Environment variables.'),
  'timeout-minutes': { ...typed(['number', 'string'], 'Fractions are allowed.'), exclusiveMinimum: 0 },
  'continue-on-error': typed(['boolean', 'string'], 'A failure here does not fail what contains it.'),
};
const workingDirectory = text('Where commands run, relative to the checkout.');
const shell = text('bash, sh, python, pwsh, or a command line holding {0}.');

export const OWN_STEP_KEYS = {
  description: text(),
  runConfig: ref('runConfig'),
  artifacts: listOf(text(), 'Paths in the run directory that the step must write.'),
  'restart-from': text('On failure, replay from this job.'),
};

export const COMMON_STEP_KEYS = {
  ...shared,
  id: text('The name under which later steps read this one.'),
  shell,
  'working-directory': workingDirectory,
  background: typed('boolean', 'The next step starts at once.'),
  ...OWN_STEP_KEYS,
} satisfies Record<keyof CommonKeys, SchemaNode>;

const GITHUB_JOB_KEYS = {
  ...shared,
  needs: names('Jobs that must finish first.'),
  steps,
  defaults: ref('defaults'),
  outputs: mapOf(scalar(), 'Values for the jobs that need this one.'),
  strategy: or(
    record({
      matrix: typed(['object', 'string'], 'Lists whose combinations each get a run of the job.'),
      'fail-fast': typed(['boolean', 'string']),
      'max-parallel': { type: ['integer', 'string'], minimum: 1 },
    }),
    'string',
  ),
  uses: text('A reusable workflow: ./.github/workflows/name.yml.'),
  with: values('Inputs of the action or the called workflow.'),
  secrets: values('Secrets for the called workflow, or "inherit".'),
  'runs-on': noEffect,
  permissions: noEffect,
  concurrency: noEffect,
  environment: noEffect,
  snapshot: noEffect,
  'cancel-timeout-minutes': noEffect,
  'cache-mode': noEffect,
  container: refused,
  services: refused,
};

export const OWN_JOB_KEYS = {
  description: text(),
  extends: names('Templates or jobs that this one is merged over.'),
  'system-prompt': text('Added to JOB_SYSTEM_PROMPT.'),
  'working-directory': workingDirectory,
  judge: typed(
    'boolean',
    'Whether a merge runs it again on a moved target. Default: if it or a step has restart-from.',
  ),
  'restart-from': text('If the job fails, or the workflow that it calls, replay from this job.'),
  'expect-changes': typed('boolean', 'The job fails if it leaves every file as it found it.'),
  protect: names('Globs of files that the job may add to, but neither edit nor remove.'),
  'max-retries': { ...typed('integer', 'Extra attempts of the whole job.'), minimum: 0 },
};

const hook = or(steps, 'string');

export const OWN_WORKFLOW_KEYS = {
  description: text(),
  tags: listOf(text()),
  imports: names('YAML files merged under this one, relative to it.'),
  workspace: text('The registry namespace of its runs.'),
  budget: record({
    usd: {
      ...typed('number', "Stops the run's agents at this cost, as they report it."),
      exclusiveMinimum: 0,
    },
    tokens: { ...typed('integer', "Stops the run's agents at this many tokens, in and out."), minimum: 1 },
  }),
  'max-workflows': { ...typed('integer', 'How many runs of this file may be live at once.'), minimum: 1 },
  'system-prompt': text("The start of every job's JOB_SYSTEM_PROMPT."),
  'launch-command': text('Opens a terminal for the run; {name} and {command} are filled in.'),
  'run-directory': record({
    description: text(),
    entries: listOf(
      record(
        {
          path: text('Relative to the run directory.'),
          kind: { enum: ['file', 'directory'] },
          description: text(),
          'produced-by': names('Jobs that must write it.'),
        },
        ['path'],
      ),
    ),
  }),
  runConfig: ref('runConfig'),
  commands: mapOf(
    record({ run: text('A Liquid template of a shell command.'), inProcess: typed('boolean') }, ['run']),
  ),
  choices: mapOf(mapOf(or(mapOf(scalar()), ...SCALARS)), 'Named model settings, with overrides by command.'),
  worktree: or(
    record({
      base: text('The commit to start from.'),
      path: text(),
      copy: names('Globs of ignored files to bring along.'),
      keep: typed('boolean'),
      afterCreated: hook,
      afterCompleted: hook,
      afterFailed: hook,
    }),
    'boolean',
  ),
  pre: ref('block'),
  post: ref('block'),
  repair: ref('block'),
  templates: mapOf(ref('job'), 'Partial jobs for "extends".'),
};

const job = record({ ...GITHUB_JOB_KEYS, ...OWN_JOB_KEYS });
const input = record({
  description: scalar(),
  required: typed('boolean'),
  default: scalar(),
  type: { enum: ['string', 'boolean', 'number', 'choice', 'environment'] },
  options: listOf(scalar()),
});
const inputs = or(mapOf(or(input, 'null')), 'null');
const secret = or(record({ description: text(), required: typed('boolean') }), 'null');

const WORKFLOW: SchemaNode = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'workflow-mcp job workflow',
  ...record(
    {
      name: typed(['string', 'number', 'null']),
      'run-name': noEffect,
      on: {
        type: ['object', 'array', 'string', 'null'],
        items: text(),
        properties: {
          user_prompt: { description: 'The run needs a prompt.' },
          agent_decision: or(record({ description: text(), steps }), 'null'),
          workflow_dispatch: or(record({ inputs }), 'null'),
          workflow_call: or(
            record({
              inputs,
              secrets: or(mapOf(secret), 'null'),
              outputs: mapOf(record({ description: text(), value: scalar() }, ['value'])),
            }),
            'null',
          ),
        },
      },
      env: shared.env,
      defaults: ref('defaults'),
      permissions: noEffect,
      concurrency: noEffect,
      'cache-mode': noEffect,
      jobs: mapOf(ref('job')),
      ...OWN_WORKFLOW_KEYS,
    },
    ['jobs'],
  ),
};

/** An `action.yml`, as far as running it depends on its shape. */
const ACTION: SchemaNode = record(
  {
    inputs: or(mapOf(or(record({ default: scalar(), deprecationMessage: text() }), 'null')), 'null'),
    outputs: or(mapOf(or(record({ value: scalar() }), 'null')), 'null'),
    runs: record(
      {
        using: text(),
        steps: listOf(ref('step')),
        main: text(),
        pre: text(),
        post: text(),
        'pre-if': scalar(),
        'post-if': scalar(),
      },
      ['using'],
    ),
  },
  ['runs'],
);

export function workflowSchema(kinds: StepSyntaxes): SchemaNode {
  const definitions = {
    job,
    block: { ...or(job, 'array'), items: ref('step') },
    defaults: record({ run: record({ shell, 'working-directory': workingDirectory }) }),
    ...stepDefinitions(kinds),
  };
  return { ...WORKFLOW, definitions };
}

export function actionSchema(kinds: StepSyntaxes): SchemaNode {
  return { ...ACTION, definitions: stepDefinitions(kinds) };
}

/** Any step may have the keys of any kind. Kinds that share a key must give it the same type. */
function stepDefinitions(kinds: StepSyntaxes): Record<string, SchemaNode> {
  const keys = Object.values(kinds).reduce<Record<string, SchemaNode>>(
    (earlier, kind) => ({ ...earlier, ...kind.gitHubKeys, ...kind.sharedKeys, ...kind.ownKeys }),
    COMMON_STEP_KEYS,
  );
  return {
    step: record(keys),
    runConfig: mapOf(or(listOf(scalar()), ...SCALARS), 'Settings that commands read.'),
  };
}
