import { commandPath } from '@terminator-kit/core';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runBin, startMcp, succeeded, temporaryFolder, temporaryHome } from '../support/index.ts';

const NAME = 'terminator-mcp-agent';
const launch = { command: process.execPath, args: [commandPath(NAME)] };
const storage = '.config/Code/User/globalStorage';

/** A home whose PATH holds only the given stand-ins, which note their arguments. */
function homeWith(standIns = {}) {
  const bin = temporaryFolder();
  const home = temporaryHome({ PATH: bin });
  const notes = join(bin, 'calls');
  writeFileSync(notes, '');
  for (const [name, behaviour] of Object.entries(standIns)) {
    const script = `#!${process.execPath}
      const fs = require('fs'), args = process.argv.slice(2);
      fs.appendFileSync(${JSON.stringify(notes)}, JSON.stringify(args) + '\\n');
      ${behaviour}`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  return {
    ...home,
    add: (args, input = '') => runBin(NAME, ['--add-to-app', ...args], { env: home.env, input }),
    calls: () =>
      readFileSync(notes, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    entry: (file) => JSON.parse(readFileSync(join(home.path, file), 'utf8')).mcpServers[NAME],
  };
}

test.each([
  ['cursor', '.cursor/mcp.json'],
  ['Claude', '.config/Claude/claude_desktop_config.json'],
  ['windsurf', '.codeium/windsurf/mcp_config.json'],
  ['cline', `${storage}/saoudrizwan.claude-dev/settings/cline_mcp_settings.json`],
  ['roocode', `${storage}/rooveterinaryinc.roo-cline/settings/mcp_settings.json`],
  ['witsy', '.config/Witsy/settings.json'],
  ['enconvo', '.config/enconvo/mcp_config.json'],
  ['boltai', '.boltai/mcp.json'],
  ['amazon-bedrock', 'Amazon Bedrock Client/mcp_config.json'],
  ['amazonq', '.aws/amazonq/mcp.json'],
  ['gemini', '.gemini/settings.json'],
])('%s gets its file', async (client, file) => {
  const home = homeWith();
  await succeeded(home.add([client]));
  expect(home.entry(file)).toEqual(launch);
});

test.each([
  ['cline', '.cline/data/settings/cline_mcp_settings.json'],
  ['windsurf', '.config/devin/mcp_config.json'],
])('a %s that has moved its settings gets the entry there', async (client, file) => {
  const home = homeWith();
  mkdirSync(dirname(join(home.path, file)), { recursive: true });
  writeFileSync(join(home.path, file), '{}');
  await succeeded(home.add([client]));
  expect(home.entry(file)).toEqual(launch);
});

test('the menu takes a number, and the entry starts a server with no PATH to help it', async () => {
  const home = homeWith();
  expect(await succeeded(home.add(['--read-only'], '1\r\n'))).toContain(' 2. Claude Desktop');
  const { command, args } = home.entry('.cursor/mcp.json');
  const mcp = await startMcp({ command: [command, ...args], env: home.env });
  const { tools } = await mcp.client.listTools().finally(mcp.close);
  expect(tools.map(({ name }) => name)).toContain('get_window_tree');
  expect(tools.map(({ name }) => name)).not.toContain('click_element');
});

test('an unknown client, no choice, and a missing command, and an HTTP flag fail and write nothing', async () => {
  const home = homeWith();
  expect(await home.add(['cursr'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean "cursor"?'),
  });
  expect(await home.add([])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No client was chosen'),
  });
  expect(await home.add(['vscode'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"code" is not on PATH'),
  });
  expect(await home.add(['cursor', '--transport', 'http'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--transport'),
  });
  expect(readdirSync(home.path)).toEqual([]);
});

test('VS Code and Insiders are given the entry as JSON, and a failure is passed on', async () => {
  const home = homeWith({ code: '', 'code-insiders': 'console.error("no profile"); process.exit(3)' });
  await succeeded(home.add(['vscode']));
  expect(await home.add(['insiders'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no profile'),
  });
  const expected = ['--add-mcp', { name: NAME, ...launch }];
  expect(home.calls().map(([flag, json]) => [flag, JSON.parse(json)])).toEqual([expected, expected]);
});

test('Claude Code is given a new entry through its own command', async () => {
  const home = homeWith({ claude: '' });
  await succeeded(home.add(['claude-code']));
  expect(home.calls()).toEqual([
    ['mcp', 'add', '--scope', 'user', NAME, '--', launch.command, ...launch.args],
  ]);
});

test.each([
  ['claude-code', '.claude.json', 'mcpServers'],
  ['vscode', '.config/Code/User/mcp.json', 'servers'],
])(
  "%s's existing entry is updated in its file, since its command would replace it",
  async (client, file, key) => {
    const home = homeWith();
    const entry = { type: 'stdio', command: 'npx', args: ['-y', NAME], env: { A: 'b' } };
    mkdirSync(dirname(join(home.path, file)), { recursive: true });
    writeFileSync(join(home.path, file), JSON.stringify({ [key]: { terminator: entry } }));
    await succeeded(home.add([client]));
    expect(JSON.parse(readFileSync(join(home.path, file), 'utf8'))).toEqual({
      [key]: { terminator: { ...entry, ...launch } },
    });
  },
);
