import { entryPath } from '@terminator-kit/core';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMcp, temporaryHome } from '../support/index.ts';

/** A stand-in for Claude Code where npm would put it, which is logged in only by its key. */
function homeWithClaude() {
  const home = temporaryHome();
  const folder = join(home.path, '@anthropic-ai/claude-code');
  mkdirSync(folder, { recursive: true });
  const script = `#!/bin/sh\n[ "$1" = auth ] && [ -z "$ANTHROPIC_API_KEY" ] && echo '{"loggedIn": false}'\nexit 0\n`;
  writeFileSync(join(folder, 'cli'), script, { mode: 0o755 });
  symlinkSync(join(folder, 'cli'), join(home.path, 'claude'));
  return { ...home, env: { ...home.env, PATH: `${home.path}:${home.env.PATH}` } };
}

test("a launch whose agent has lost its key is refused, with what to add to the server's entry", async () => {
  const { path, env } = homeWithClaude();
  const mcp = await startMcp({ command: [process.execPath, entryPath('workflow-mcp'), 'mcp-serve'], env });
  try {
    for (const step of [{ agent: 'claude' }, { run: { claude: 'set -u\necho "$TASK" | claude -p' } }]) {
      writeFileSync(join(path, 'w.yml'), JSON.stringify({ jobs: { a: { steps: [step] } } }));
      const { isError, text } = await mcp.attempt('launch_workflow', { workflowPath: 'w.yml', prompt: 'Go' });
      expect([isError, text]).toEqual([true, expect.stringMatching(/ANTHROPIC_API_KEY.*strip.*env_vars/)]);
    }
    expect((await mcp.attempt('workflow_runs')).text).not.toContain('w.yml');
  } finally {
    await mcp.close();
  }
});
