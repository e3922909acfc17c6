import { Progress } from '@terminator-kit/core';
import { prepareSequence, updateSelectors } from '@terminator-kit/workflow';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shop } from './testing/shop.ts';

const BETTER = `role:Button && name:"Don't wait"`;
const QUOTED = `'role:Button && name:"Don''t wait"'`;
const click = (selector, more = '') =>
  `{ tool_name: click_element, arguments: { selector: ${selector}, fallback_selectors: [nativeid:go], timeout_ms: 0${more} } }`;

/** Runs the file against a button that has been renamed, and gives what it then holds. */
async function updated(content, meanwhile = (_url) => undefined) {
  const url = join(mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'update')), 'flow.yml');
  writeFileSync(url, content);
  const { call, registry } = shop({ role: 'Button', name: "Don't wait", automationId: 'go' });
  const prepared = await Progress.run({}, (progress) =>
    prepareSequence({ url }, { registry, readOnly: false, progress }),
  );
  const record = await call('execute_sequence', { url });
  meanwhile(url);
  const said = (await updateSelectors(prepared, record)).join('\n');
  return { said, bytes: readFileSync(url), text: readFileSync(url, 'utf8') };
}

const COMMENTED = `# Sends it.

steps:
    -   tool_name: click_element   # the big one
        arguments:
            selector: OLD # was renamed once
            # Its id.
            fallback_selectors: [ "nativeid:go" ]
            timeout_ms: 0
`;

test.each([
  ['UTF-8', (text) => Buffer.from(text)],
  ['a BOM and CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('only the selector changes, in a file with %s', async (_, save) => {
  const { bytes, said } = await updated(save(COMMENTED.replace('OLD', 'name:Send')));
  expect(bytes).toEqual(save(COMMENTED.replace('OLD', QUOTED)));
  expect(said).toContain(`flow.yml:6:23: updated\n  - name:Send\n  + ${BETTER}`);
});

test.each([
  ['in a group', `steps:\n- group_name: g\n  steps: [${click('@')}]`, "'name:Send'", QUOTED],
  ['by name', `selectors:\n  send: @\nsteps: [${click("'${{ selectors.send }}'")}]`, 'name:Send', QUOTED],
  [
    'in a block',
    'steps:\n- tool_name: click_element\n  selector: @\n  fallback_selectors: [nativeid:go]\n  timeout_ms: 0',
    '>- # why\n    name:Send',
    `${QUOTED} # why`,
  ],
  [
    'in JSON',
    '{ // ours\n"steps": [{"tool_name": "click_element", "arguments": {"selector": @, /* id */ "fallback_selectors": ["nativeid:go"], "timeout_ms": 0}}]}',
    '"name:Send"',
    JSON.stringify(BETTER),
  ],
])('a selector %s is updated', async (_, template, before, after) => {
  expect((await updated(template.replace('@', before))).text).toBe(template.replace('@', after));
});

test.each([
  [
    'the run failed',
    `steps: [${click('name:Send')}, ${click('name:wait', ', verify_element_exists: name:Sent, verify_timeout_ms: 0')}]`,
  ],
  ['holds a variable', `inputs: { what: Send }\nsteps: [${click("'name:${{ what }}'")}]`],
  ['', `steps: [${click('name:wait')}]`],
])('nothing is written, and it says: %s', async (reason, content) => {
  const { text, said } = await updated(content);
  expect([text, said]).toEqual([content, reason && expect.stringContaining(reason)]);
});

test('an edit made during the run is kept', async () => {
  const edited = COMMENTED.replace('OLD', 'name:Mine');
  const { text, said } = await updated(COMMENTED.replace('OLD', 'name:Send'), (url) =>
    writeFileSync(url, edited),
  );
  expect([text, said]).toEqual([edited, expect.stringContaining('edited during the run')]);
});
