import { Progress, Scope, ToolRegistry } from '@terminator-kit/core';
import { Desktop } from '@terminator-kit/desktop';
import { desktopTools } from '@terminator-kit/desktop-tools';
import { MemoryDriver } from '@terminator-kit/driver-memory';
import { commandTools } from '@terminator-kit/scripting';
import { executeSequenceTool } from '@terminator-kit/workflow';
import fc from 'fast-check';
import { join } from 'node:path';
import { recorded } from './recorder.ts';
import { saveSequenceTool } from './save-sequence.ts';

function shop(...controls) {
  const driver = new MemoryDriver();
  const desktop = new Desktop(driver);
  const app = driver.start('shop');
  app.open({ title: 'Shop', controls });
  const access = { desktop: async () => desktop };
  const tools = [...desktopTools(access), ...commandTools({})];
  const registry = new ToolRegistry(tools.map((tool) => recorded(tool, access)));
  registry.add(executeSequenceTool(registry, { saveState: false }));
  registry.add(saveSequenceTool(registry));
  const connection = new Scope();
  const call = (name, args) =>
    Progress.run({}, async (progress) => {
      const run = new Scope();
      const called = registry.call(name, args, { progress, connection, run, emit() {} });
      return (await called.finally(() => run.close())).data;
    });
  const step = (tool_name, args, v) =>
    call('execute_sequence', { steps: [{ tool_name, arguments: args }], inputs: { v } });
  return { app, call, step };
}

const unit = fc.constantFrom(...'"\\(),|&>!#:{}$a', '{Enter}', '{Tab}', ' || name:Other', '>>', '{{v}}');
const texts = fc.sample(fc.string({ unit, minLength: 1 }), { seed: 3, numRuns: 8 }).map((text) => `x${text}`);
const FIELD = { role: 'Edit', name: 'Customer' };

test.each(['name:{{v}}', 'role:Button && name:"{{v}}"'])(
  '%s presses the button that the data names',
  async (selector) => {
    for (const name of texts) {
      const pressed = [];
      const button = (label) => ({ role: 'Button', name: label, onPress: () => void pressed.push(label) });
      await shop(button('Other'), button('x'), button(name)).step('invoke_element', { selector }, name);
      expect(pressed).toEqual([name]);
    }
  },
);

test('typed data arrives as text, or not at all', async () => {
  const { app, step } = shop(FIELD);
  const type = (v) => step('type_into_element', { selector: 'name:Customer', text_to_type: '{{v}}' }, v);
  for (const text of [...texts, 'then {Enter}']) {
    await type(text);
    expect(app.control('Customer').text).toBe(text);
  }
  for (const text of ['a\tb', 'a\nb']) expect((await type(text)).status).toBe('failed');
  expect(app.control('Customer').text).toBe('then {Enter}');
});

test('what was data in a step is data in its recording', async () => {
  const v = `it's $(echo ran) {Enter}`;
  const first = shop(FIELD);
  await first.step('type_into_element', { selector: 'name:Customer', text_to_type: '{{v}}' }, v);
  await first.step('run_command', { run: 'printf %s {{v}}' }, v);
  const path = join(process.env.TEST_RUN_FOLDER!, 'recorded data.yml');
  await first.call('save_sequence', { path });
  const second = shop(FIELD);
  const { env } = await second.call('execute_sequence', { url: path });
  expect([second.app.control('Customer').text, env.stdout]).toEqual([v, v]);
});
