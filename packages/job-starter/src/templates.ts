import { agentStep, type Choices, header, indent, judge, list, TASK, workingJob } from './pieces.ts';

const IMPLEMENT = 'Make the change below, with tests.';

const file = (start: string, ...jobs: string[]): string => `${start}\n${jobs.join('\n\n')}\n`;

const implement = (choices: Choices): string =>
  file(
    header('Implement', 'An agent makes a change, and repairs it until the tests pass.', choices),
    workingJob(choices, 'implement', 'Implement', IMPLEMENT),
    judge(choices, 'implement'),
  );

const fixABug = (choices: Choices): string =>
  file(
    header(
      'Fix a bug',
      'An agent writes a test that fails, and then a fix that leaves it as it is.',
      choices,
    ),
    `  reproduce:
    expect-changes: true
    protect: ${list(choices.protect)}
    steps:
${agentStep(choices, 'Write a test', `Write a test that fails because of the bug below. Do not fix the bug.\n\n${TASK}`)}`,
    `  fails-first:
    needs: reproduce
    # It holds only before the fix, so a merge must not run it again.
    judge: false
    steps:
      - name: The tests must fail
        timeout-minutes: 20
        restart-from: reproduce
        run: |
          if (
${indent(choices.test ?? '', 12)}
          ); then
            echo 'The tests pass, so none of them shows the bug yet.'
            exit 1
          fi`,
    workingJob(
      choices,
      'fix',
      'Fix',
      'A new test shows the bug below. Fix the bug, and not the test.',
      'fails-first',
    ),
    judge(choices, 'fix'),
  );

const planThenImplement = (choices: Choices): string =>
  file(
    header(
      'Plan, then implement',
      'An agent writes a plan, and follows it once you have approved it.',
      choices,
    ),
    `  plan:
    protect: ['**']
    steps:
${agentStep(choices, 'Plan', `Write a plan for the change below to plan.md in the run directory. Change nothing else.\n\n${TASK}`, 'plan.md')}`,
    `  approve:
    needs: plan
    steps:
      - approve: { file: plan.md, message: Follow this plan? }
        restart-from: plan`,
    workingJob(
      choices,
      'implement',
      'Implement',
      `${IMPLEMENT} Follow plan.md in the run directory.`,
      'approve',
    ),
    judge(choices, 'implement'),
  );

const REVIEW = `Review the uncommitted work in this worktree, which is meant to do the task below. Change nothing.
Look for bugs, for parts of the task that are missing, and for tests that prove too little.
If you find any, have "implement" redo the work.

${TASK}`;

const review = (choices: Choices): string =>
  file(
    header('Implement and review', 'An agent makes a change, and a second one reviews it.', choices),
    workingJob(choices, 'implement', 'Implement', IMPLEMENT),
    judge(choices, 'implement'),
    `  review:
    needs: test
    protect: ['**']
    steps:
      # It has a conversation of its own, and can be another agent.
${agentStep(choices, 'Review', REVIEW)}`,
  );

export const TEMPLATES = {
  implement,
  'fix-a-bug': fixABug,
  'plan-then-implement': planThenImplement,
  review,
};

export type TemplateName = keyof typeof TEMPLATES;

export const TEMPLATE_NAMES = Object.keys(TEMPLATES) as TemplateName[];
