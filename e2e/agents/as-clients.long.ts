import { entryPath } from '@terminator-kit/core';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMcp } from '../support/index.ts';
import { withRealAgent } from './testing/real-agents.ts';

const OLD = ['npx', '-y', 'terminator-mcp-agent@latest'];

function merge(path, more) {
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...more }));
}

/** How each is asked for one turn, and how its user would have set up Terminator without `run_command`. */
const CLIENTS = {
  claude: {
    id: 'claude-code',
    turn: ['env', 'ENABLE_TOOL_SEARCH=false', 'claude', '-p', 'Hello'],
    file: '.claude.json',
    async limit(p) {
      await p.playTo(['claude', 'mcp', 'add', 'terminator', OLD.join(' '), '-s', 'user', '-e', 'KEPT=yes']);
      const permissions = { deny: ['mcp__terminator__run_command'] };
      writeFileSync(join(p.env.HOME, '.claude/settings.json'), JSON.stringify({ permissions }));
    },
  },
  codex: {
    id: 'codex',
    // Without this it begins the turn before its servers are ready.
    turn: ['codex', 'exec', '-c', 'mcp_servers.NAME.required=true', 'Hello'],
    file: '.codex/config.toml',
    async limit(p, path) {
      await p.playTo(['codex', 'mcp', 'add', 'terminator', '--', ...OLD]);
      appendFileSync(path, '\ndisabled_tools = ["run_command"]\nenv = { KEPT = "yes" }\n');
    },
  },
  gemini: {
    id: 'gemini',
    turn: ['env', 'GEMINI_CLI_TRUST_WORKSPACE=true', 'gemini', '--approval-mode', 'yolo', '-p', 'Hello'],
    file: '.gemini/settings.json',
    limit(_p, path) {
      const [command, ...args] = OLD;
      const terminator = { command, args, excludeTools: ['run_command'], env: { KEPT: 'yes' } };
      merge(path, { mcpServers: { terminator } });
    },
  },
  opencode: {
    id: 'opencode',
    turn: ['opencode', 'run', 'Hello'],
    file: '.config/opencode/opencode.json',
    limit(_p, path) {
      const terminator = { type: 'local', command: OLD, environment: { KEPT: 'yes' } };
      merge(path, { mcp: { terminator }, tools: { terminator_run_command: false } });
    },
  },
};

describe.each(Object.entries(CLIENTS))('%s as an MCP client', (agent, { id, turn, file, limit }) => {
  const loggedIn = () => {
    const p = withRealAgent(agent, { 'README.md': 'A project' });
    p.logIn();
    return p;
  };

  /** Adds the server, and gives the names of the tools that the agent then offers its model. */
  async function toolsAfterAdding(p, name) {
    const added = await p.playTo(['node', entryPath('terminator-mcp-agent'), '--add-to-app', id]);
    expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining(name) });
    const command = turn.map((word) => word.replace('NAME', name));
    const { requests, stderr } = await p.playTo(command, [{ say: 'Hello' }]);
    if (requests.length === 0) throw new Error(stderr);
    return JSON.stringify(JSON.parse(requests[0]).tools)
      .match(/(?<="name":")[^"]+/g)
      .join(' ');
  }

  test('a new entry gives the model our tools', async () => {
    expect(await toolsAfterAdding(loggedIn(), 'terminator-mcp-agent')).toMatch(/get_window_tree/);
  }, 400_000);

  test("Terminator's entry keeps its name, its variable and its ban on a tool", async () => {
    const p = loggedIn();
    const path = join(p.env.HOME, file);
    await limit(p, path);
    const tools = await toolsAfterAdding(p, 'terminator');
    expect(tools).toMatch(/click_element/);
    expect(tools).not.toMatch(/run_command|terminator.mcp.agent/);
    expect(readFileSync(path, 'utf8')).toContain('KEPT');
  }, 400_000);
});

test("a launch is refused when the key of Codex's provider has been stripped", async () => {
  const p = withRealAgent('codex', { 'w.yml': 'jobs: { a: { steps: [agent: codex] } }' });
  p.logIn();
  const { MOCK_KEY, ...env } = p.env;
  const command = [process.execPath, entryPath('workflow-mcp'), 'mcp-serve'];
  const mcp = await startMcp({ command, env, cwd: p.cwd });
  const { text } = await mcp
    .attempt('launch_workflow', { workflowPath: 'w.yml', prompt: 'Go' })
    .finally(mcp.close);
  expect(text).toMatch(/Set MOCK_KEY.*env_vars/);
});
