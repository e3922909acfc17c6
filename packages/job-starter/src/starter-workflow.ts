export const AGENTS = ['claude', 'codex', 'pi'] as const;
export type Agent = (typeof AGENTS)[number];

export interface Project {
  /** Gives a fresh worktree its dependencies. */
  install?: string;
  test: string;
}

const BRIEF = '"$JOB_SYSTEM_PROMPT (The run directory is $WORKFLOW_RUN_DIR.)"';

/** Each runs in print mode, which ends by itself, and reads the task from stdin, where no text is an option. */
const AGENT_SCRIPTS: Record<Agent, string[]> = {
  claude: [
    '# Claude Code will not start while these say that it is inside another session.',
    'unset CLAUDECODE CLAUDE_CODE_ENTRYPOINT',
    `printf '%s' "$WORKFLOW_CONTEXT" | claude --print --permission-mode acceptEdits \\`,
    '  --add-dir "$WORKFLOW_RUN_DIR" \\',
    '  --allowedTools "Bash($TEST_COMMAND:*)" "Bash(git diff:*)" "Bash(git status:*)" "Bash(workflow-mcp step:*)" \\',
    `  --append-system-prompt ${BRIEF}`,
  ],
  codex: [
    `printf '%s\\n\\n%s' ${BRIEF} "$WORKFLOW_CONTEXT" |`,
    '  codex exec --sandbox workspace-write --add-dir "$WORKFLOW_RUN_DIR" -',
  ],
  pi: [`printf '%s' "$WORKFLOW_CONTEXT" |`, `  pi --print --append-system-prompt ${BRIEF}`],
};

/** The first runner in the file is its default. */
export function starterWorkflow({ install, test }: Project, agent: Agent): string {
  const runners = [agent, ...AGENTS.filter((other) => other !== agent)]
    .flatMap((name) => [`${name}: |`, ...AGENT_SCRIPTS[name].map((line) => `  ${line}`)])
    .map((line) => `          ${line}`);
  return `name: Implement
description: An agent makes a change in a worktree, and repairs it until the tests pass.

on:
  user_prompt:

env:
  TEST_COMMAND: ${JSON.stringify(test)}
  FIX_LOOP_MAX_CYCLES: 3

worktree:
  # Ignored files that the project needs.
  copy: ['.env', '.env.local']
  ${install ? `afterCreated: ${JSON.stringify(install)}` : '# afterCreated: a command that installs dependencies'}

system-prompt: |
  You work alone in a git worktree; nobody can answer questions.
  The tests are run with: \${{ env.TEST_COMMAND }}

jobs:
  implement:
    system-prompt: |
      Make the change that the task asks for, with tests. Do not weaken existing tests, and do not commit.
      If the run directory holds diagnosis.md, read it first.
      Finish by writing what you changed to summary.md in the run directory.
    steps:
      - name: Implement
        timeout-minutes: 30
        artifacts: [summary.md]
        run: &agent
${runners.join('\n')}

  test:
    needs: implement
    steps:
      - name: Test
        timeout-minutes: 20
        run: \${{ env.TEST_COMMAND }}
        restart-from: implement

repair:
  system-prompt: |
    The tests have failed. Do not work on the task itself, and change no file of the project.
    Find the cause, and write it with the fix that you advise to diagnosis.md in the run directory.
  steps:
    - name: Diagnose
      timeout-minutes: 15
      run: *agent
`;
}
