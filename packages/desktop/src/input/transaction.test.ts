import { parseKeys } from '@terminator-kit/accessibility';
import { addControl, removeControl, table } from '@terminator-kit/driver-memory';
import fc from 'fast-check';
import { setValue } from '../controls/set-value.ts';
import { typeText } from '../controls/type-text.ts';
import { at, got, PATIENT_MS, scene } from '../testing/scene.ts';
import { pressKeys } from './keys.ts';
import { click } from './pointer.ts';

const trailingKeys = parseKeys('{Enter}');
const texts = fc.string({ unit: fc.constantFrom(...'abcXYZ12é'), minLength: 1, maxLength: 45, size: 'max' });

/** Checks a property on seeded cases all at once, since most of a case's time is spent waiting. */
const forAll = (cases, numRuns, check) => Promise.all(fc.sample(cases, { seed: 16, numRuns }).map(check));
const settled = (acting) => acting.catch((error) => ({ error }));
const keysOf = (app) => app.received.filter(({ kind }) => kind === 'key');

test('whatever takes the focus, at most a burst goes astray, or a key of a secret, and the reply counts them', () => {
  const thieves = fc.constantFrom('dialog', 'sibling', 'application');
  const cases = fc.record({
    text: texts,
    after: fc.nat(50),
    thief: thieves,
    password: fc.boolean(),
    slow: fc.nat(2),
  });
  return forAll(cases, 120, async ({ text, after, thief, password, slow }) => {
    const reply = { role: 'Edit', name: 'Reply' } as const;
    const { run, app, window, other } = scene({ role: 'Edit', name: 'Field', password }, reply);
    const apps = [app];
    app.inputDelayMs = slow;
    app.onInput = () => {
      if (app.received.length !== after) return;
      if (thief === 'dialog') app.open({ title: 'Alarm', modalFor: window, controls: [reply] });
      else if (thief === 'sibling') window.focus = app.control('Reply');
      else apps.push(other('alarm', reply));
    };
    const { error } = await settled(run(typeText, at('name:Field'), text, { trailingKeys }));
    const keys = apps.flatMap(keysOf);
    const astray = keys.filter(({ control }) => control !== 'Field');
    expect(astray.length).toBeLessThanOrEqual(password ? 1 : 10);
    expect(keys.map(({ stroke }) => stroke.character ?? '\n').join('')).toBe(
      error ? text.slice(0, error.data.keys_sent) : `${text}\n`,
    );
    if (error) expect([error.code, error.data.delivered]).toEqual(['ElementObscured', true]);
    else expect([app.control('Field').text, astray]).toEqual([text, []]);
    expect(error !== undefined).toBe(after > 0 && after <= text.length);
  });
});

test('Enter follows only the expected value, or a reformatting of it that the reply shows', () => {
  const filters = fc.constantFrom(
    (text) => text,
    (text) => text.toUpperCase(),
    (text) => text.slice(0, 20),
    (text) => text.replaceAll('1', ''),
    (text) => (text.startsWith('#') ? text : `#${text}`),
  );
  const cases = fc.record({
    old: fc.constantFrom('', 'OLD'),
    text: texts,
    clear: fc.boolean(),
    filter: filters,
  });
  return forAll(cases, 80, async ({ old, text, clear, filter }) => {
    const { run, app } = scene({ role: 'Edit', name: 'Field', text: old, filter });
    app.control('Field').selection = [0, old.length];
    const { error, warnings } = await settled(run(typeText, at('name:Field'), text, { clear, trailingKeys }));
    const [wanted, held] = [clear ? text : old + text, app.control('Field').text];
    const right = held === wanted || held === wanted.toUpperCase();
    expect([error?.code, got(app).includes('Enter Field')]).toEqual([right ? undefined : 'NoEffect', right]);
    if (right) expect(warnings.join().includes(`shows "${held}"`)).toBe(held !== wanted);
  });
});

test('beside a clock of any pace, a click is sent once, and confirmed exactly if it did something', () => {
  const faces = fc.constantFrom(
    (tick) => `12:00:${10 + tick}`,
    (tick) => `${tick}`,
    (tick) => `Up for ${7 * tick} s`,
    (tick) => `Loading${'.'.repeat(1 + (tick % 3))}`,
  );
  const periods = fc.constantFrom(40, 250, 1000);
  const cases = fc.record({
    face: faces,
    periodMs: periods,
    works: fc.boolean(),
    replaced: fc.boolean(),
    phase: fc.nat(60),
  });
  return forAll(cases, 40, async ({ face, periodMs, works, replaced, phase }) => {
    let presses = 0;
    const { run, app } = scene(
      { role: 'Button', name: 'Go', onPress: () => works && (status.name = `Saved ${++presses}`) },
      { role: 'Text', name: 'Saved 0' },
      { role: 'Text', name: face(0) },
    );
    const status = app.control('Saved 0');
    let clock = app.control(face(0));
    const tick = (count) => {
      const { parent } = clock;
      if (replaced) removeControl(clock);
      clock = Object.assign(replaced ? addControl(parent, { role: 'Text' }) : clock, { name: face(count) });
      app.after(periodMs, () => tick(count + 1));
    };
    app.after(phase, () => tick(1));
    const { effect } = await run(click, at('name:Go'), { mustChange: true });
    expect([effect, got(app)]).toEqual([works ? 'confirmed' : 'unconfirmed', ['click Go']]);
  });
});

test('whenever two buttons swap places, a success means that the right one was pressed, once', () =>
  forAll(fc.integer({ min: 1, max: 14 }), 40, async (swapAt) => {
    const button = (name, x) => ({ role: 'Button', name, bounds: { x, y: 0, width: 100, height: 24 } });
    const { run, app, driver } = scene({ role: 'CheckBox' }, button('Keep', 0), button('Delete', 200));
    const [keep, remove] = [app.control('Keep'), app.control('Delete')];
    // They swap just before the nth thing that is asked of the application or sent to it.
    let steps = 0;
    for (const [port, name] of [
      [app.loop, 'ask'],
      [driver.input, 'click'],
    ]) {
      const real = port[name].bind(port);
      port[name] = (...args) => {
        if (++steps === swapAt) [keep.bounds, remove.bounds] = [remove.bounds, keep.bounds];
        return real(...args);
      };
    }
    const { error } = await settled(run(click, at('name:Keep', PATIENT_MS), {}));
    expect(got(app)).toEqual([error ? 'click Delete' : 'click Keep']);
    if (error) expect([error.code, error.data.delivered]).toEqual(['ElementNotStable', true]);
  }));

test('a click is not confirmed by a button that was in its place only at the moment of the press', async () => {
  const button = (name, x) => ({ role: 'Button', name, bounds: { x, y: 0, width: 100, height: 24 } });
  const { run, app, driver } = scene(
    { role: 'Text', name: 'Ready' },
    button('Keep', 0),
    button('Delete', 200),
  );
  const [keep, remove] = [app.control('Keep'), app.control('Delete')];
  const swap = () => ([keep.bounds, remove.bounds] = [remove.bounds, keep.bounds]);
  remove.onPress = () => {
    app.control('Ready').name = 'Deleted';
    swap();
  };
  const real = driver.input.click.bind(driver.input);
  driver.input.click = (...args) => (swap(), real(...args));
  const { effect, warnings } = await run(click, at('name:Keep', PATIENT_MS), {});
  expect([got(app), effect, warnings]).toEqual([
    ['click Delete'],
    'unconfirmed',
    [expect.stringContaining('went to it')],
  ]);
});

test('a freeze or a crash at any key ends the call by name, and says how much went', () =>
  forAll(
    fc.record({ after: fc.integer({ min: 1, max: 25 }), crash: fc.boolean() }),
    20,
    async ({ after, crash }) => {
      const { run, app } = scene({ role: 'Edit', name: 'Field' });
      app.onInput = () => app.received.length === after && (crash ? app.exit('SIGSEGV') : app.freeze());
      await expect(
        run(typeText, at('name:Field'), 'x'.repeat(25), { patienceMs: 1500 }),
      ).rejects.toMatchObject({
        code: crash ? 'ApplicationExited' : 'ApplicationNotResponding',
        data: { delivered: true, keys_sent: Math.min(25, Math.ceil(after / 10) * 10), keys_total: 25 },
      });
    },
  ));

test.each([
  ['Save', 'SIGSEGV', {}, 'ApplicationExited'],
  ['Save', 1, {}, 'ApplicationExited'],
  ['OK', 'SIGSEGV', {}, 'ApplicationExited'],
  ['Cancel', 1, {}, undefined],
  ['Quit', 'SIGABRT', {}, undefined],
  ['Close', 1, {}, undefined],
  ['Close Tab', 'SIGSEGV', {}, 'ApplicationExited'],
  ['Save and close', 'SIGABRT', {}, 'ApplicationExited'],
  ['Save and quit', 'SIGSEGV', {}, 'ApplicationExited'],
  ['Save & Exit', 0, {}, undefined],
  ['Save', 1, { mayExit: true }, undefined],
])('%s that ends its application with %s, given %j, fails with %s', async (name, status, options, code) => {
  const { run, app } = scene({ role: 'Button', name, onPress: () => app.exit(status) });
  expect((await settled(run(click, at('role:Button'), options))).error?.code).toBe(code);
});

test.each([
  ['7.00', 'unconfirmed'],
  ['', 'confirmed'],
])('a click after which the field that lost the focus holds %j is %s', async (text, effect) => {
  const onPress = () => (app.control('Price').text = text);
  const { run, app } = scene(
    { role: 'Edit', name: 'Price', text: '7' },
    { role: 'Button', name: 'Go', onPress },
  );
  expect((await run(click, at('name:Go'), {})).effect).toBe(effect);
});

test("a field's own completion is deleted before Enter", async () => {
  const onChange = (field) => {
    if (field.text !== '1045' || got(app).at(-1) !== '5 Payee') return;
    app.after(0, () => Object.assign(field, { text: '10450', selection: [4, 5] }));
    app.stall(10);
  };
  const { run, app } = scene({ role: 'Edit', name: 'Payee', onChange });
  await run(typeText, at('name:Payee'), '1045', { trailingKeys });
  expect([app.control('Payee').text, got(app).slice(-2)]).toEqual(['1045', ['Delete Payee', 'Enter Payee']]);
});

test('text is added where keys have put the caret', async () => {
  const { run, app } = scene({ role: 'Edit', name: 'City', text: 'York' });
  await run(pressKeys, at('name:City'), parseKeys('{Home}'), {});
  await run(typeText, at('name:City'), 'New ', { clear: false });
  expect(app.control('City').text).toBe('New York');
});

test.each(['ab', 'wrong.txt'])('%j is replaced in a field that ignores Select All', async (text) => {
  const { run, app, driver } = scene({ role: 'Edit', name: 'File', text });
  app.control('File').selection = [text.length, text.length];
  const sendKeys = driver.input.sendKeys.bind(driver.input);
  driver.input.sendKeys = (strokes, ...rest) =>
    sendKeys(
      strokes.filter(({ modifiers }) => modifiers.length === 0),
      ...rest,
    );
  await run(typeText, at('name:File'), 'right.txt', {});
  expect(app.control('File').text).toBe('right.txt');
});

test.each([
  ['goes on', 'unconfirmed'],
  ['stays', 'confirmed'],
])('a click after which a blank label shows a time that %s is %s', async (course, effect) => {
  const tick = (second) => {
    label.name = `12:00:${second}`;
    if (course === 'goes on') app.after(250, () => tick(second + 1));
  };
  const { run, app } = scene(
    { role: 'Button', name: 'Go', onPress: () => tick(10) },
    { role: 'Text', name: 'Time' },
  );
  const label = Object.assign(app.control('Time'), { name: '' });
  expect((await run(click, at('name:Go'), {})).effect).toBe(effect);
});

test('a paragraph is never cleared with Select All', async () => {
  const paragraph = (name, lacks) => ({
    role: 'Text',
    name,
    text: 'old',
    editable: true,
    focusable: true,
    lacks,
  });
  const children = [paragraph('One', []), paragraph('Two', ['selectText'])];
  const { run, app } = scene({ role: 'Document', editable: true, children });
  await run(typeText, at('name:One'), 'n', {});
  await expect(run(typeText, at('name:Two'), 'n', {})).rejects.toThrow('cannot be cleared by itself');
  expect(got(app)).toEqual(['selectText One', 'Backspace One', 'n One', 'focus Two']);
});

test('a cell gets no text if it opens no editor, or if the text would leave it', async () => {
  const { run, app } = scene(
    table('Jobs', ['A'], [['Ash']]),
    table('Sheet', ['A'], [['x']], { editable: true }),
  );
  await expect(run(typeText, at('name:Jobs >> cell:A1'), 'Elm', { trailingKeys })).rejects.toThrow(
    'has no editor',
  );
  await expect(run(setValue, at('name:Sheet >> cell:A1'), 'a\tb', {})).rejects.toThrow('cannot hold a tab');
  expect(keysOf(app).map(({ stroke }) => stroke.key)).toEqual(['F2']);
});

test('where a direct write skips handlers, the value is typed and judged once the focus has left', async () => {
  const { run, app } = scene(
    { role: 'Edit', name: 'Code', text: 'old', skipsHandlers: true },
    { role: 'Edit' },
  );
  expect(await run(setValue, at('name:Code'), 'good', {})).toMatchObject({
    effect: 'confirmed',
    warnings: [],
  });
  app.onInput = ({ stroke }) => stroke?.key === 'Tab' && (app.control('Code').text = 'good');
  await expect(run(setValue, at('name:Code'), 'bad', {})).rejects.toThrow('holds "good"');
  expect(got(app)).not.toContain('setText Code');
});
