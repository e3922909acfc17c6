import { parseYaml } from '@terminator-kit/core';
import { table } from '@terminator-kit/driver-memory';
import { shop } from './testing/shop.ts';

const button = (name, more = {}) => ({ role: 'Button', name, ...more });
const quick = (yaml) => yaml.replace(/verify_timeout_ms: \d+/g, 'verify_timeout_ms: 0');
const stepsOf = (yaml) => parseYaml(yaml, 'saved').value.steps;
const saved = async ({ call }, args = {}) => (await call('save_sequence', args)).yaml;

/** Nothing here comes late, so nothing is waited for. */
function replay({ call }, yaml, inputs = {}) {
  const { steps, variables } = parseYaml(quick(yaml), 'saved').value;
  for (const step of steps) Object.assign(step.arguments, { timeout_ms: 0, verify_timeout_ms: 0 });
  return call('execute_sequence', { steps, variables, inputs });
}

async function middleOf({ call }, selector) {
  const { x, y, width, height } = (await call('validate_element', { selector })).element.bounds;
  return { x: x + width / 2, y: y + height / 2 };
}

function form(label, answer, id = 'save') {
  const onPress = () => void (made.app.control('Ready').name = answer);
  const made = shop(
    { role: 'Text', name: 'Ready' },
    button('Help'),
    button(label, { automationId: id, onPress }),
  );
  return made;
}

describe('a click by name', () => {
  let yaml;
  beforeAll(async () => {
    const first = form('Save', 'Stored');
    await first.call('click_element', { selector: 'name:Save' });
    yaml = await saved(first);
  });

  test('is replayed by its id in another language, with a warning for the words it cannot check', async () => {
    const french = form('Enregistrer', 'Fait');
    const { status, warnings } = await replay(french, yaml);
    expect([status, french.app.events]).toEqual(['success', [['Enregistrer', true]]]);
    expect(warnings.join()).toContain('name:"Stored" does not hold');
  });

  test('fails when the application answers otherwise', async () => {
    expect((await replay(form('Save', 'Declined'), yaml)).failure.error).toContain('"Stored" did not appear');
  });
});

test.each([
  ['made up', button('Delete', { automationId: ':r1:' }), button('Keep')],
  ['shared', button('Delete', { automationId: 'act' }), button('Keep', { automationId: 'act' })],
  ['counting twins', button('Delete', { automationId: 'del1' }), button('Delete', { automationId: 'del2' })],
  [
    'counting rows',
    { role: 'ListItem', name: 'Ink', children: [button('Delete', { automationId: 'del1' })] },
  ],
  [
    'counted in a page',
    { role: 'Document', page: true, children: [button('Delete', { automationId: 'mat-7' })] },
  ],
])('an id that is %s is no fallback', async (_, ...controls) => {
  const first = shop(...controls);
  await first.call('click_element', { selector: 'name:Delete' });
  expect(await saved(first)).not.toContain('nativeid');
});

test('a drag between points names both ends, which follow the inputs and the window', async () => {
  const rows = () => ['Archive', 'Bin', 'a.txt', 'b.txt'].map((name) => ({ role: 'ListItem', name }));
  const first = shop(...rows());
  const [from, to] = [await middleOf(first, 'name:b.txt'), await middleOf(first, 'name:Archive')];
  await first.call('mouse_drag', { start_x: from.x, start_y: from.y, end_x: to.x, end_y: to.y });
  const yaml = await saved(first, { variables: { folder: 'Archive' } });
  const second = shop(...rows());
  second.window.place = { x: 300, y: 76, width: 600, height: 400 };
  await replay(second, yaml, { folder: 'Bin' });
  expect(second.app.received).toMatchObject([
    { kind: 'drag', control: 'b.txt', to: await middleOf(second, 'name:Bin') },
  ]);
});

test('a drag within one control keeps both places as shares of it', async () => {
  const first = shop({ role: 'Slider', name: 'Volume' });
  const { x, y } = await middleOf(first, 'name:Volume');
  await first.call('mouse_drag', { start_x: x - 100, start_y: y, end_x: x + 100, end_y: y });
  const second = shop({ role: 'Slider', name: 'Volume' });
  second.window.place = { ...second.window.place, x: second.window.place.x + 50 };
  await replay(second, await saved(first));
  expect(second.app.received).toMatchObject([{ from: { x: x - 50, y }, to: { x: x + 150, y } }]);
});

describe('dialogs', () => {
  /** Its Delete asks a question, or with none only says that it has done so. */
  function asking(question, afterMs = 0) {
    const ask = () => {
      const onPress = () => made.app.close(dialog);
      const controls = [button('Yes', { onPress }), { role: 'Text', name: question }];
      const dialog = made.app.open({ title: 'Question', modalFor: made.window, controls });
    };
    const onPress = () => {
      made.app.control('Ready').name = `Asked at ${Date.now()}`;
      if (question && afterMs === 0) ask();
    };
    const made = shop(button('Delete', { onPress }), { role: 'Text', name: 'Ready' });
    return { ...made, ask };
  }
  const pressed = ({ app }) => app.events.map(([name]) => name);

  async function recordAnswer(first) {
    await first.call('click_element', { selector: 'name:Delete' });
    if (first.app.windows.length === 1) first.ask();
    await first.call('press_key', { process: 'shop', key: '{Enter}' });
    return saved(first);
  }

  test.each([0, 1])(
    'the same question about another file is answered, however late it came (%i)',
    async (late) => {
      const yaml = await recordAnswer(asking('Really delete "a.txt"?', late));
      const second = asking('Really delete "b 2.txt"?');
      expect([(await replay(second, yaml)).status, pressed(second)]).toEqual(['success', ['Delete', 'Yes']]);
      expect(stepsOf(yaml).map((step) => Object.keys(step.arguments))).toEqual([
        expect.arrayContaining(['verify_element_exists']),
        expect.arrayContaining(['verify_element_not_exists']),
      ]);
    },
  );

  test('another question under the same title fails the step that raised it, and is not answered', async () => {
    const yaml = await recordAnswer(asking('Really delete "a.txt"?'));
    const second = asking('Delete the whole folder?');
    const { failure } = await replay(second, yaml);
    expect([failure.step_id, pressed(second)]).toEqual(['click_delete', ['Delete']]);
    expect(failure.error).toContain('"Question", which is not expected here: Delete the whole folder?');
  });

  test('keys go neither to a dialog that was not there, nor past one that is missing', async () => {
    const [plain, answering] = [asking(''), asking('Really delete it?')];
    await plain.call('press_key', { process: 'shop', key: '{Enter}' });
    await recordAnswer(answering);
    const surprised = asking('Install the update?');
    surprised.ask();
    const unasked = asking('');
    const runs = [
      await replay(surprised, await saved(plain)),
      await replay(unasked, await saved(answering, { from: 2 })),
    ];
    expect([runs.map(({ status }) => status), surprised.app.received, unasked.app.received]).toEqual([
      ['failed', 'failed'],
      [],
      [],
    ]);
  });
});

test('an index, a point or a name is saved for any tool, with its modifiers and variables', async () => {
  const first = shop(
    { role: 'Edit', name: 'Customer', automationId: 'who' },
    { role: 'ListItem', name: 'Ink' },
  );
  const { ui_tree } = await first.call('get_window_tree', {});
  await first.call('set_value', { index: Number(/#(\d+) \[Edit/.exec(ui_tree)[1]), value: 'Ada' });
  const { x, y } = await middleOf(first, 'name:Customer');
  await first.call('type_into_element', { selector: `pos:${x},${y}`, text_to_type: 'Bo' });
  await first.call('click_element', { selector: 'name:Ink', modifiers: ['Ctrl'] });
  await first.call('activate_element', { process: 'shop', x: 5, y: 6, width: 500, height: 400 });
  const field = {
    selector: 'process:shop >> role:Edit && name:"Customer"',
    fallback_selectors: expect.arrayContaining(['process:shop >> role:Edit && nativeid:who']),
  };
  expect(
    stepsOf(await saved(first, { variables: { item: 'Ink' } })).map((step) => step.arguments),
  ).toMatchObject([
    field,
    field,
    { selector: 'name:"${{ item }}"', modifiers: ['Ctrl'] },
    { x: 5, y: 6, width: 500, height: 400 },
  ]);
});

test('a cell of a written table is an input, and cannot bring a formula', async () => {
  const sheet = () => shop(table('Stock', ['Item', 'Qty'], [['', '']], { editable: true }));
  const [first, second] = [sheet(), sheet()];
  await first.call('write_table', { selector: 'cell:A1', rows: [['Ink', 2]], formulas: true });
  const yaml = await saved(first, { variables: { item: 'Ink' } });
  await expect(replay(second, yaml, { item: '=1+1' })).rejects.toThrow('item');
  await replay(second, yaml, { item: 'Glue' });
  expect(second.app.control('Stock').children.map(({ text }) => text)).toEqual(['Glue', '2']);
});

test.each(['the next action', 'saving'])(
  'an effect that shows only by %s becomes the check',
  async (when) => {
    const make = () => shop({ role: 'Text', name: 'Ready' }, button('Save'), button('Help'));
    const first = make();
    expect((await first.call('click_element', { selector: 'name:Save' })).effect).toBe('unconfirmed');
    first.app.control('Ready').name = 'Stored';
    if (when !== 'saving') await first.call('click_element', { selector: 'name:Help' });
    expect((await replay(make(), await saved(first))).failure.error).toContain('"Stored" did not appear');
  },
);
