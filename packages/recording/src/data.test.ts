import fc from 'fast-check';
import { join } from 'node:path';
import { shop } from './testing/shop.ts';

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
