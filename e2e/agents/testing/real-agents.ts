import { ADAPTERS, type AgentName } from '@terminator-kit/agents';
import { entryPath } from '@terminator-kit/core';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { project } from '../../jobs/testing/project.ts';
import { npmProgram, pathWithNode, run, temporaryFolder } from '../../support/index.ts';
import { PORT, type Turn } from './dialects.ts';

const MODEL = fileURLToPath(new URL('mock-model.ts', import.meta.url));
const ORIGIN = `http://127.0.0.1:${PORT}`;
const baseUrl = `${ORIGIN}/v1`;

/** What leads each agent to the mock model, and stands for its login. A reply costs $0.005 where a price can be set. */
const LOGINS: Record<AgentName, { env?: object; files?: Record<string, string | object> }> = {
  claude: { env: { ANTHROPIC_BASE_URL: ORIGIN, ANTHROPIC_API_KEY: 'dummy' } },
  codex: {
    env: { MOCK_KEY: 'dummy' },
    files: {
      // The tests' folders are under /tmp, which its sandbox would otherwise leave open.
      '.codex/config.toml': `model = "mock-model"
model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "${baseUrl}", env_key = "MOCK_KEY", wire_api = "responses" }
sandbox_workspace_write = { exclude_slash_tmp = true, exclude_tmpdir_env_var = true }`,
    },
  },
  gemini: {
    env: { GOOGLE_GEMINI_BASE_URL: ORIGIN, GEMINI_API_KEY: 'dummy' },
    files: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        model: { name: 'gemini-2.5-flash' },
      },
    },
  },
  opencode: {
    files: {
      '.config/opencode/opencode.json': {
        model: 'mock/m',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: baseUrl, apiKey: 'dummy' },
            models: { m: { cost: { input: 4, output: 20 } } },
          },
        },
      },
    },
  },
  pi: {
    files: {
      '.pi/agent/models.json': {
        providers: {
          mock: {
            baseUrl,
            api: 'openai-completions',
            apiKey: 'dummy',
            models: [{ id: 'm', cost: { input: 4, output: 20, cacheRead: 0, cacheWrite: 0 } }],
          },
        },
      },
    },
  },
};

/** A project whose commands run with an installed copy of that agent, and with no network but loopback. */
export function withRealAgent(agent: AgentName, files: Record<string, string>) {
  const program = npmProgram(ADAPTERS[agent].npmPackage, agent);
  if (!existsSync(program)) throw new Error(`${program} is missing`);
  const p = project(files, {
    PATH: `${dirname(program)}:${pathWithNode(24)}`,
    TMPDIR: temporaryFolder(),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    PI_OFFLINE: '1',
    npm_config_update_notifier: 'false',
    npm_config_audit: 'false',
  });
  const folder = temporaryFolder();
  const log = join(folder, 'requests.ndjson');
  /** Runs a command while the model plays `turns`, and gives what the model was sent too. */
  async function playTo(command: string[], turns: Turn[] = []) {
    writeFileSync(join(folder, 'turns.json'), JSON.stringify(turns));
    rmSync(log, { force: true });
    const isolated = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
    const finished = await run('unshare', [...isolated, 'node', MODEL, folder, ...command], {
      ...p,
      timeoutMs: 400_000,
    });
    const requests = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
    return { ...finished, requests };
  }
  return {
    ...p,
    logIn() {
      Object.assign(p.env, LOGINS[agent].env);
      for (const [name, content] of Object.entries(LOGINS[agent].files ?? {})) {
        const path = join(p.env.HOME!, name);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
      }
    },
    playTo,
    /** Runs workflow-mcp while the model plays `turns`. */
    play: (turns: Turn[], ...args: string[]) => playTo(['node', entryPath('workflow-mcp'), ...args], turns),
  };
}
