import { ADAPTERS, type AgentName } from '@terminator-kit/agents';

/** What `init` has found or been told. */
export interface Choices {
  agent: AgentName;
  install?: string;
  test?: string;
  lint?: string;
  /** A GitHub workflow that judges in place of `lint` and `test`, from the top of the checkout. */
  ci?: string;
  /** Commands that the agent would not be allowed by default. */
  allow: string[];
  protect: string[];
}

/** Any text as a YAML value on one line. */
function quoted(text: string): string {
  return /^[a-z][\w./-]*( [\w./-]+)+$/i.test(text) ? text : JSON.stringify(text);
}

export const list = (items: string[]): string => `[${items.map((item) => JSON.stringify(item)).join(', ')}]`;

export const indent = (text: string, spaces: number): string => text.replace(/^(?=.)/gm, ' '.repeat(spaces));

export const TASK = '${{ env.WORKFLOW_CONTEXT }}';

export function header(name: string, description: string, { agent, install, test }: Choices): string {
  return `name: ${name}
description: ${description}

on:
  user_prompt:

# For all of a run's agents together.
budget: { ${ADAPTERS[agent].reportsCost ? 'usd: 5, ' : ''}tokens: 5000000 }

worktree:
  # Ignored files that the project needs.
  copy: ['.env', '.env.local']
  ${install ? `afterCreated: ${quoted(install)}` : '# afterCreated: a command that installs dependencies'}

system-prompt: |
  You work in a git worktree. Do not commit, and do not weaken a test.
${test ? `${indent(`The tests are run with: ${test}`, 2)}\n` : ''}
jobs:`;
}

export function agentStep({ agent, allow }: Choices, name: string, prompt: string, writes?: string): string {
  const keys = [
    `agent: ${agent}`,
    'timeout-minutes: 30',
    allow.length > 0 && `allow: ${list(allow)}`,
    writes && `artifacts: [${writes}]`,
    `prompt: |\n${indent(prompt, 2)}`,
  ];
  return indent(`- name: ${name}\n${indent(keys.filter(Boolean).join('\n'), 2)}`, 6);
}

/** The job that does the task, after `needs`. */
export function workingJob(
  choices: Choices,
  id: string,
  name: string,
  prompt: string,
  needs?: string,
): string {
  const summary = 'Then write a commit message for the whole change to summary.md in the run directory.';
  return `  ${id}:
${needs ? `    needs: ${needs}\n` : ''}    expect-changes: true
    # Those that exist may not be changed, unless a launch has --allow-protected.
    protect: ${list(choices.protect)}
    steps:
${agentStep(choices, name, `${prompt}\n${summary}\n\n${TASK}`, 'summary.md')}`;
}

/** The job `test`, which sends a failure back to `target`. */
export function judge(choices: Choices, target: string): string {
  const { ci } = choices;
  const start = `  test:\n    needs: ${target}\n`;
  if (ci) return `${start}    uses: ${quoted(`./${ci}`)}\n    restart-from: ${target}`;
  return `${start}    steps:\n${judgingSteps(choices, target)}`;
}

export function judgingSteps({ lint, test }: Choices, target: string): string {
  const steps = Object.entries({ Lint: lint, Test: test }).flatMap(([name, command]) =>
    command
      ? `- name: ${name}\n  timeout-minutes: 20\n  run: ${quoted(command)}\n  restart-from: ${target}`
      : [],
  );
  return indent(steps.join('\n'), 6);
}
