import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import {
  chmodSync,
  lstatSync,
  mkdtempSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { addToConfigFile } from './config-file.ts';

const launch = { command: '/opt/my node/node', args: ['/opt/kit/dist/terminator-mcp-agent.js'] };

function saved(content) {
  const path = join(mkdtempSync(join(process.env.TEST_RUN_FOLDER, 'config')), 'mcp.json');
  writeFileSync(path, content);
  return path;
}

const read = (path) => readFileSync(path, 'utf8');
const commented =
  '{\n\t// mine\n\t"mcpServers": {\n\t\t"other": {"command": "é"}, /* keep */\n\t},\n\t"big": 12345678901234567890\n}\n';

test.each([
  ['LF', commented],
  ['CRLF and a BOM', `\ufeff${commented.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${commented}`, 'utf16le')],
])('keeps comments and other keys in a file with %s, and a second run changes nothing', (name, content) => {
  const path = saved(content);
  addToConfigFile(path, launch);
  const text = read(path);
  expect(parse(text).mcpServers).toEqual({ other: { command: 'é' }, 'terminator-mcp-agent': launch });
  for (const kept of ['// mine', '/* keep */', '12345678901234567890', '\t\t"terminator-mcp-agent"'])
    expect(text).toContain(kept);
  expect(/[^\r]\n/.test(text)).toBe(!name.includes('CRLF'));
  const { ino } = statSync(path);
  expect(addToConfigFile(path, launch)).toContain('already has');
  expect(statSync(path).ino).toBe(ino);
});

test("leaves a neighbour's line, and the comment on it, as they are", () => {
  const line = '    "a": {"command": "x", "args": ["1","2"]} // about a\n';
  const path = saved(`{\n  "mcpServers": {\n${line}  }\n}\n`);
  addToConfigFile(path, launch);
  expect(read(path)).toContain(`\n${line}`);
});

test('leaves a link to a missing file alone', () => {
  const link = `${saved('')}.link`;
  symlinkSync('not checked out yet', link);
  expect(() => addToConfigFile(link, launch)).toThrow('a link to a file that does not exist');
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});

test.each(['', ' \n', '// nothing yet\n', '{}'])('fills the empty file %j', (content) => {
  const path = saved(content);
  addToConfigFile(path, launch);
  expect(parse(read(path))).toEqual({ mcpServers: { 'terminator-mcp-agent': launch } });
  expect(read(path)).toContain(content.includes('//') ? '// nothing yet' : '');
});

test("takes over Terminator's entry, with its flags and environment", () => {
  const entry = {
    command: 'npx',
    args: ['-y', 'terminator-mcp-agent@latest', '--read-only'],
    env: { LOG_LEVEL: 'debug' },
  };
  const path = saved(JSON.stringify({ mcpServers: { 'terminator-mcp-agent': entry } }));
  addToConfigFile(path, launch);
  expect(JSON.parse(read(path)).mcpServers['terminator-mcp-agent']).toEqual({
    ...entry,
    ...launch,
    args: [...launch.args, '--read-only'],
  });
  expect(addToConfigFile(path, launch)).toContain('already has');
});

test.each([
  ['{\n  "a": 1\n  "b": 2\n}', 'mcp.json:3:3: this is not valid JSON (CommaExpected)'],
  ['[]', 'the top level must be an object'],
  ['{"mcpServers": []}', 'mcpServers must be an object'],
  ['{"mcpServers": {}, "mcpServers": {}}', 'repeats a key'],
  ['{"mcpServers": {"terminator-mcp-agent": {"url": "http://localhost/mcp"}}}', 'by URL'],
  [Buffer.from('{"name": "é"}', 'latin1'), 'not UTF-8'],
])('leaves %s untouched and says why', (content, message) => {
  const path = saved(content);
  expect(() => addToConfigFile(path, launch)).toThrow(message);
  expect(readFileSync(path)).toEqual(Buffer.from(content));
});

test('writes through a link and keeps the mode', () => {
  const path = saved('{}');
  chmodSync(path, 0o664);
  symlinkSync(path, `${path}.link`);
  addToConfigFile(`${path}.link`, launch);
  expect([lstatSync(`${path}.link`).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([true, 0o664]);
  expect(read(path)).toContain('terminator-mcp-agent');
});

test('any other settings survive', () => {
  const settings = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(settings, settings, fc.constantFrom(0, 2, '\t'), (top, mcpServers, indent) => {
      const before = JSON.stringify({ ...top, mcpServers }, null, indent);
      const path = saved(before);
      addToConfigFile(path, launch);
      const expected = JSON.parse(before);
      expected.mcpServers['terminator-mcp-agent'] = launch;
      expect(JSON.parse(read(path))).toEqual(expected);
    }),
    { seed: 3, numRuns: 60 },
  );
});

const ours = [launch.command, ...launch.args];

test.each([
  [['npx -y terminator-mcp-agent@latest'], ours],
  [
    ['cmd', '/c', 'npx', '-y', 'terminator-mcp-agent', '--read-only'],
    [...ours, '--read-only'],
  ],
  [['npx', '-p', 'terminator-kit', 'terminator-mcp-agent'], ours],
  [
    ['C:\\bin\\terminator-mcp-agent.exe', '--watch-pid', '7'],
    [...ours, '--watch-pid', '7'],
  ],
  [
    ['env', 'A=b', 'npx', 'terminator-kit'],
    ['env', 'A=b', ...ours],
  ],
  [
    ['node', '--max-old-space-size=512', '/old/terminator-mcp-agent.js'],
    [ours[0], '--max-old-space-size=512', ours[1]],
  ],
])('an entry that runs %j is updated under its own name', ([command, ...args], [program, ...expected]) => {
  const limits = { env: { B: 'c' }, excludeTools: ['run_command'], timeout: 5 };
  const path = saved(JSON.stringify({ mcpServers: { terminator: { command, args, ...limits } } }));
  addToConfigFile(path, launch);
  expect(JSON.parse(read(path)).mcpServers).toEqual({
    terminator: { command: program, args: expected, ...limits },
  });
  expect(addToConfigFile(path, launch)).toContain('already has terminator.');
});

test.each([
  [['npx', '-p', 'terminator-kit', 'workflow-mcp', 'mcp-serve']],
  [['npx', 'server-filesystem', '/src/terminator-kit']],
  [['ssh', 'desk', 'terminator-mcp-agent']],
  [['sh', '-c', 'ulimit -v 900000; terminator-mcp-agent --read-only']],
])('an entry that runs %j is never rewritten', ([command, ...args]) => {
  const path = saved(JSON.stringify({ mcpServers: { other: { command, args } } }));
  addToConfigFile(path, launch);
  expect(JSON.parse(read(path)).mcpServers.other).toEqual({ command, args });
  const named = saved(JSON.stringify({ mcpServers: { 'terminator-mcp-agent': { command, args } } }));
  expect(() => addToConfigFile(named, launch)).toThrow(`through ${command}`);
});
