import { MAX_TEXT_LENGTH, parseKeys } from '@terminator-kit/accessibility';
import { table } from '@terminator-kit/driver-memory';
import fc from 'fast-check';
import { pressKeys } from '../input/keys.ts';
import { at, got, scene } from '../testing/scene.ts';
import { setValue } from './set-value.ts';
import { typeText } from './type-text.ts';

const first = { role: 'Edit', name: 'First', text: 'kept' } as const;
const city = { role: 'Edit', name: 'City', text: 'Oslo' } as const;
const trailingKeys = parseKeys('{Enter}');

test('any text replaces or extends its own field, and no other', () => {
  const texts = fc.string({ unit: fc.constantFrom(...'aZ 1{}+é東🙂'), maxLength: 12 });
  return fc.assert(
    fc.asyncProperty(texts, texts, fc.boolean(), async (old, text, clear) => {
      const { run, app } = scene(first, { ...city, text: old });
      const { effect, readBack } = await run(typeText, at('name:City'), text, { clear });
      const expected = clear ? text : old + text;
      expect([effect, readBack]).toEqual(['confirmed', expected]);
      expect([app.control('First').text, app.control('City').text]).toEqual(['kept', expected]);
    }),
    { seed: 3, numRuns: 50 },
  );
});

test('a field that cannot be asked to take the focus is clicked', async () => {
  const { run, app } = scene(first, { ...city, lacks: ['focus'] });
  await run(typeText, at('name:City'), 'B', {});
  expect(got(app)).toEqual(['click City', 'Ctrl+a City', 'Backspace City', 'B City']);
});

test('a button is never clicked to give it the focus, and then gets no keys', async () => {
  const { run, app } = scene(first, { role: 'Button', name: 'Pay', lacks: ['focus'] });
  await expect(run(pressKeys, at('name:Pay'), trailingKeys, {})).rejects.toThrow(
    'did not take the keyboard focus',
  );
  expect(got(app)).toEqual([]);
});

describe('a label', () => {
  const caption = { role: 'Text', name: 'City' } as const;

  test.each([typeText, setValue])(
    'stands for the field of its name, wherever the focus is',
    async (write) => {
      const { run, app, window } = scene(first, caption, city);
      await run(typeText, at('name:First'), 'Ada', {});
      expect((await run(write, at('name:City'), 'Bergen', {})).effect).toBe('confirmed');
      expect([app.control('First').text, window.controls.at(-1).text]).toEqual(['Ada', 'Bergen']);
    },
  );

  test.each([
    ['takes no text', [caption]],
    ['several fields have its name', [caption, city, city]],
  ])('without one field of its own is refused: %s', async (message, controls) => {
    const { run, app } = scene(first, ...controls);
    await run(typeText, at('name:First'), 'Ada', {});
    const before = got(app);
    await expect(run(typeText, at('name:City'), 'B', {})).rejects.toThrow(message);
    expect(got(app)).toEqual(before);
  });
});

test('a read-only field gets no keys', async () => {
  const { run, app } = scene({ ...city, editable: false });
  await expect(run(typeText, at('name:City'), 'B', {})).rejects.toThrow('Edit "City" is read-only');
  expect(got(app)).toEqual([]);
});

test('the trailing key follows the read-back', async () => {
  const { run, app } = scene({ ...city, onPress: (field) => (field.text = '') });
  expect((await run(typeText, at('name:City'), 'B', { trailingKeys })).readBack).toBe('B');
  expect([got(app).at(-1), app.control('City').text]).toEqual(['Enter City', '']);
});

test('a field that drops some of the text fails the call and gets no trailing key, unless that was expected', async () => {
  const { run, app } = scene({ ...city, filter: (text) => text.slice(0, 2) });
  await expect(run(typeText, at('name:City'), 'Bern', { trailingKeys })).rejects.toMatchObject({
    code: 'NoEffect',
    message: 'Edit "City" holds "Be", not the text that was typed',
  });
  expect(got(app)).not.toContain('Enter City');
  await run(typeText, at('name:City'), 'Bern', { trailingKeys, verify: false });
  expect(got(app).at(-1)).toBe('Enter City');
});

test('a password is confirmed by its length, and is in nothing that comes back', async () => {
  const { run, app } = scene({ role: 'Edit', name: 'Secret', password: true, text: 'old' });
  const typed = await run(typeText, at('name:Secret'), 'swordfish', {});
  expect([typed.effect, typed.secret, app.control('Secret').text]).toEqual(['confirmed', true, 'swordfish']);
  expect(JSON.stringify(typed)).not.toContain('swordfish');
});

test('several lines beside a password field are no secret', async () => {
  const { run } = scene(
    {
      role: 'Edit',
      name: 'Notes',
      multiLine: true,
      onPress: (field) => {
        field.text += '\n';
        field.selection = [2, 2];
      },
    },
    { role: 'Edit', name: 'Key', password: true },
  );
  expect(await run(typeText, at('name:Notes'), 'a\nb', {})).toMatchObject({
    readBack: 'a\nb',
    secret: false,
  });
});

test('keys stop when another application takes the focus', async () => {
  const { run, app, other } = scene({ ...city, text: '' });
  let thief;
  app.onInput = () => {
    if (app.received.length === 200) thief = other('alarm', { role: 'Edit', name: 'Reply' });
  };
  await expect(run(typeText, at('name:City'), 'x'.repeat(300), {})).rejects.toMatchObject({
    message: expect.stringContaining('lost the focus to "alarm"'),
    data: { delivered: true },
  });
  expect([app.control('City').text.length, got(thief)]).toEqual([200, []]);
});

test('a cell is typed into, and left so that it shows the text', async () => {
  const { run, app } = scene(table('Sheet', ['A'], [['one'], ['two'], ['three']], { editable: true }));
  expect((await run(typeText, at('cell:A2'), 'new', {})).readBack).toBe('new');
  expect(app.events).toEqual([['1,0', 'new']]);
});

test('a field that takes the focus as another is being cleared keeps its text', async () => {
  const { run, app, window } = scene(
    { role: 'Edit', name: 'Title', text: 'old' },
    { role: 'Edit', name: 'Search', text: 'kept' },
  );
  app.onInput = ({ kind }) => kind === 'key' && (window.focus = app.control('Search'));
  await expect(run(typeText, at('name:Title'), 'new', {})).rejects.toMatchObject({ code: 'ElementObscured' });
  expect(got(app).filter((input) => input.endsWith('Search'))).toEqual([]);
  expect(app.control('Search').text).toBe('kept');
});

test('a tab is not added by rewriting a field that may have been read only in part', async () => {
  const long = 'x'.repeat(MAX_TEXT_LENGTH);
  const { run, app } = scene(
    { role: 'Edit', name: 'Short', text: 'old', multiLine: true },
    { role: 'Edit', name: 'Long', text: long, multiLine: true },
  );
  const adding = { clear: false, literal: true };
  await run(typeText, at('name:Short'), 'a\tb', adding);
  await expect(run(typeText, at('name:Long'), 'a\tb', adding)).rejects.toThrow('cannot be read whole');
  expect([app.control('Short').text, app.control('Long').text === long]).toEqual(['olda\tb', true]);
});

test('lines that are aimed at a window are refused with the way to its text area', async () => {
  const { run, app } = scene({ role: 'Edit', name: 'Notes', text: '', multiLine: true });
  await expect(run(typeText, at('role:Window'), 'a\nb', { literal: true })).rejects.toMatchObject({
    hint: expect.stringContaining('role:Edit'),
  });
  expect(app.control('Notes').text).toBe('');
});

test('a text is pasted on request and the clipboard put back, but a secret is typed', async () => {
  const { run, app, desktop } = scene(first, city);
  desktop.driver.display.clipboard = 'mine';
  await run(typeText, at('name:City'), 'Zoë 東京', { paste: true });
  expect([app.control('City').text, desktop.driver.display.clipboard]).toEqual(['Zoë 東京', 'mine']);
  expect(got(app).at(-1)).toBe('Ctrl+v City');
  await run(typeText, at('name:City'), 'pw', { paste: true, secret: true });
  expect(got(app).slice(-2)).toEqual(['p City', 'w City']);
});

test('a completion that comes as the time runs out is still dropped', async () => {
  let completed = false;
  const onChange = (field) => {
    if (field.text !== 'Os' || completed) return;
    completed = true;
    field.text = 'Ox';
    app.after(1000, () => Object.assign(field, { text: 'Oslo', selection: [2, 4] }));
  };
  const { run, app } = scene({ ...city, text: '', onChange });
  app.pacing.treeLagMs = 1300;
  await run(typeText, at('name:City'), 'Os', {});
  expect(app.control('City').text).toBe('Os');
}, 20_000);
