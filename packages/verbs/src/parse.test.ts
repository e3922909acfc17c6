import { packageRoot } from '@terminator-kit/core';
import { createRuntime } from '@terminator-kit/sdk';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asVerbLine, VERBS } from './command.ts';
import { Output } from './output.ts';
import { parseLine } from './parse.ts';

const { registry } = createRuntime();

async function parse(line: string | string[], input?: string) {
  const split = (text: string) => text.match(/'[^']*'|\S+/g)!.map((word) => word.replace(/^'|'$/g, ''));
  const words = asVerbLine(typeof line === 'string' ? split(line) : line)!;
  const printed = { out: '', err: '' };
  const output = new Output(
    ({ out = '', err = '' }) => void ((printed.out += out), (printed.err += err)),
    words,
  );
  const parsed = await parseLine({ kind: 'verb', words, input }, registry, '/', output);
  return typeof parsed === 'number' ? { code: parsed, ...printed } : parsed.call;
}

test.each([
  [
    'open soffice -- --norestore --json',
    'open_application',
    { app_name: 'soffice', arguments: ['--norestore', '--json'] },
  ],
  [
    'open https://a.test --process firefox',
    'navigate_browser',
    { url: 'https://a.test', process: 'firefox' },
  ],
  [
    '--session a click @12 --modifiers Ctrl --modifiers Alt',
    'click_element',
    { index: 12, modifiers: ['Ctrl', 'Alt'] },
  ],
  [
    "click --menu-path 'File > Quit' --may-exit",
    'invoke_element',
    { menu_path: 'File > Quit', may_exit: true },
  ],
  [
    'type role:Edit -5 --enter --no-verify-action',
    'type_into_element',
    { selector: 'role:Edit', text_to_type: '-5{Enter}', verify_action: false },
  ],
  ["type @1 ''", 'type_into_element', { index: 1, text_to_type: '' }],
  ['click @o3', 'click_element', { index: 3, vision_type: 'ocr' }],
  ['select @2 --off', 'set_selected', { index: 2, state: false }],
  ['select @2 007', 'select_option', { index: 2, option_name: '007' }],
  ['read cell:A1:B2', 'read_table', { selector: 'cell:A1:B2' }],
  [
    'save a.yml --variables who=a=b --variables n=007',
    'save_sequence',
    { path: 'a.yml', variables: { who: 'a=b', n: '007' } },
  ],
  [
    `call --session a write_table '{"at":"A1"}' --rows [[1,null]]`,
    'write_table',
    { at: 'A1', rows: [[1, null]] },
  ],
])('%s', async (line, tool, args) => expect(await parse(line)).toEqual({ tool, args }));

test.each([
  ['type role:Edit', 'Give the text after the target'],
  ["click ''", 'The target is empty'],
  ['type @1 two secret', 'Put quotes'],
  ['type @1 a --stdin', 'leave out the last'],
  ['click @1 --timout-ms 5', 'Did you mean --timeout-ms?'],
  ['click @1 --click-type triple', 'must be one of left'],
  ["click 'role:Button &&'", 'Invalid selector'],
  ['type @d3 a', 'does not go with'],
  ['key Entre', 'Entre'],
  ['open galculator --new-tab', '--new-tab does not go with'],
  ['screenshot a.png', '--output'],
  ['screenshot -o a.png', 'JPEG'],
  ['close galculator', 'ends the whole session'],
  ['watch --port 70000', '--port takes'],
  ['call click_elemnt', 'click_element'],
  ['call write_table --rows [[12345678901234567890]]', 'more digits'],
  ['call delay {"secret', 'cannot read'],
])('%s is bad usage', async (line, message) => {
  const refused = await parse(line);
  expect(refused).toEqual({ code: 2, out: '', err: expect.stringContaining(message) });
  expect(refused.err).not.toContain('secret');
  expect(JSON.parse((await parse(`${line} --json`)).out).status).toBe('failed');
});

test('any text after -- is typed as it is, and that of standard input is marked as data', async () => {
  const property = fc.asyncProperty(
    fc.oneof(fc.string({ minLength: 1 }), fc.constantFrom('--help', '--', '@1')),
    async (text) => {
      const args = { index: 1, text_to_type: text };
      expect((await parse(['type', '@1', '--', text])).args).toEqual(args);
      expect(await parse('type @1 --stdin', text)).toMatchObject({ args, data: { length: text.length } });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('standard input is never taken for a target, and an empty one clears no field', async () => {
  for (const text of ['@12', 'id:7'])
    expect((await parse('type --stdin', text)).args).toEqual({ text_to_type: text });
  expect(await parse('type @1 --stdin', '')).toMatchObject({
    code: 2,
    err: expect.stringContaining('is empty'),
  });
});

test("every verb has help, and a tool's has each of its arguments", async () => {
  for (const verb of Object.keys(VERBS))
    expect(await parse(`help ${verb}`)).toMatchObject({
      code: 0,
      out: expect.stringContaining(`terminator ${verb}`),
    });
  for (const { name, input } of registry.tools) {
    const { out } = await parse(`call ${name} --help`);
    const missing = Object.keys(input.properties).filter(
      (argument) => !out.replaceAll('--no-', '--').includes(`--${argument.replaceAll('_', '-')}`),
    );
    expect([name, missing]).toEqual([name, []]);
  }
});

test("the skill's verbs are all well formed", async () => {
  const skill = readFileSync(join(packageRoot(), 'skills/terminator/SKILL.md'), 'utf8');
  const lines = [...skill.matchAll(/(?:^|\| )terminator (.*?)(?: +# .*)?$/gm)].map(([, line]) => line);
  const verbs = lines.filter((line) => asVerbLine(line.split(' ')));
  expect(verbs.length).toBeGreaterThan(30);
  for (const line of verbs) expect([line, (await parse(line, 'text'))?.err ?? '']).toEqual([line, '']);
});
