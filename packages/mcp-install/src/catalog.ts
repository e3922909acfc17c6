import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { claudeDesktopSettings } from './claude-desktop.ts';
import { addToCodex } from './codex.ts';
import { addThroughClaudeCode, addThroughVsCode } from './commands.ts';
import { addToConfigFile } from './config-file.ts';
import type { Launch } from './launch.ts';
import { addToOpenCode } from './opencode.ts';

export interface McpClient {
  /** What `--add-to-app` takes; the first is the usual one. */
  ids: string[];
  label: string;
  /** Gives a sentence that says what was done. */
  add(launch: Launch): Promise<string> | string;
}

function configDirectory(): string {
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** In the order of the menu. */
export function knownClients(): McpClient[] {
  const [home, config] = [homedir(), configDirectory()];
  const { CODEX_HOME, GEMINI_CLI_HOME, XDG_CONFIG_HOME } = process.env;
  const localAppData = process.platform === 'win32' ? process.env.LOCALAPPDATA : undefined;
  const extensions = join(config, 'Code/User/globalStorage');
  const file = (id: string, label: string, folder: string, path: string): McpClient => ({
    ids: [id],
    label,
    add: (launch) => addToConfigFile(join(folder, path), launch),
  });
  // Later releases of Cline move their settings out of VS Code's storage.
  const movedCline = join(home, '.cline/data');
  const cline = existsSync(join(movedCline, 'settings/cline_mcp_settings.json'))
    ? movedCline
    : join(extensions, 'saoudrizwan.claude-dev');
  // Windsurf became Devin Desktop, which uses ~/.config on macOS too.
  const devin = join(process.platform === 'win32' ? config : join(home, '.config'), 'devin');
  const windsurf = existsSync(devin) ? devin : join(home, '.codeium/windsurf');
  return [
    file('cursor', 'Cursor', home, '.cursor/mcp.json'),
    {
      ids: ['claude'],
      label: 'Claude Desktop',
      add: (launch) => addToConfigFile(claudeDesktopSettings(config, localAppData), launch),
    },
    {
      ids: ['vscode'],
      label: 'VS Code',
      add: (launch) => addThroughVsCode('code', join(config, 'Code/User'), launch),
    },
    {
      ids: ['insiders', 'vscode-insiders'],
      label: 'VS Code Insiders',
      add: (launch) => addThroughVsCode('code-insiders', join(config, 'Code - Insiders/User'), launch),
    },
    file('windsurf', 'Windsurf', windsurf, 'mcp_config.json'),
    file('cline', 'Cline', cline, 'settings/cline_mcp_settings.json'),
    file('roocode', 'Roo Code', extensions, 'rooveterinaryinc.roo-cline/settings/mcp_settings.json'),
    file('witsy', 'Witsy', config, 'Witsy/settings.json'),
    file('enconvo', 'Enconvo', home, '.config/enconvo/mcp_config.json'),
    file('boltai', 'BoltAI', home, '.boltai/mcp.json'),
    file('amazon-bedrock', 'Amazon Bedrock Client', home, 'Amazon Bedrock Client/mcp_config.json'),
    file('amazonq', 'Amazon Q', home, '.aws/amazonq/mcp.json'),
    { ids: ['claude-code'], label: 'Claude Code', add: addThroughClaudeCode },
    {
      ids: ['codex'],
      label: 'Codex',
      add: (launch) => addToCodex(join(CODEX_HOME || join(home, '.codex'), 'config.toml'), launch),
    },
    file('gemini', 'Gemini CLI', GEMINI_CLI_HOME || home, '.gemini/settings.json'),
    // It uses ~/.config on every system.
    {
      ids: ['opencode'],
      label: 'OpenCode',
      add: (launch) => addToOpenCode(join(XDG_CONFIG_HOME || join(home, '.config'), 'opencode'), launch),
    },
  ];
}
