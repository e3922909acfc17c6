import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { addToCodex } from './codex.ts';

const launch = { command: 'C:\\my "node"\\node.exe', args: ['/opt/$&é/terminator-mcp-agent.js'] };
const read = (path) => readFileSync(path, 'utf8');

function saved(content) {
  const path = join(mkdtempSync(join(process.env.TEST_RUN_FOLDER, 'codex')), 'config.toml');
  writeFileSync(path, content);
  return path;
}

const neighbour = `# command = "commented out"
big = 9007199254740993
[mcp_servers.other]
command = "npx" # theirs
args = ["-y", "terminator-like"]
`;

describe.each(['\n', '\r\n'])('with the line end %j', (eol) => {
  test.each([
    `[mcp_servers.terminator]\ncommand="npx"\nargs = [\n  "-y", # no "questions" ]\n  'terminator-mcp-agent@latest',\n]\ndisabled_tools = ["run_command"]`,
    `[mcp_servers."terminator"]\n  command = 'terminator-mcp-agent' # mine\n  disabled_tools = ["run_command"]`,
    `[mcp_servers]\nterminator = { command = "terminator-kit", disabled_tools = ["run_command"] }`,
    `[mcp_servers]\nterminator.command = "terminator-kit"\nterminator.disabled_tools = ["run_command"]`,
  ])('only the command and its arguments change in %j', (entry) => {
    const path = saved(`\ufeff${neighbour}${entry}\n`.replaceAll('\n', eol));
    expect(addToCodex(path, launch)).toContain('Updated terminator in');
    expect(read(path).startsWith(neighbour.replaceAll('\n', eol))).toBe(true);
    const { mcp_servers } = parse(read(path), { integersAsBigInt: true });
    expect(Object.keys(mcp_servers)).toEqual(['other', 'terminator']);
    expect(mcp_servers.terminator).toEqual({ ...launch, disabled_tools: ['run_command'] });
    expect(addToCodex(path, launch)).toContain('already has');
  });
});

test.each(['', neighbour])('a new entry is given the way to the desktop, and no approval', (content) => {
  const path = saved(content);
  expect(addToCodex(path, launch)).toContain('default_tools_approval_mode');
  expect(read(path).startsWith(content)).toBe(true);
  expect(parse(read(path), { integersAsBigInt: true }).mcp_servers['terminator-mcp-agent']).toEqual({
    ...launch,
    env_vars: expect.arrayContaining(['DISPLAY', 'DBUS_SESSION_BUS_ADDRESS']),
  });
});

test.each([
  ['a = 1\nkey = "secret', /config\.toml:2:\d+: this is not valid TOML$/],
  ['mcp_servers = {}', /cannot be set safely/],
  ['[mcp_servers.terminator-mcp-agent]\nurl = "http://localhost/mcp"', /by URL/],
])('leaves %j untouched and says why', (content, message) => {
  const path = saved(content);
  expect(() => addToCodex(path, launch)).toThrow(message);
  expect(read(path)).toBe(content);
});
