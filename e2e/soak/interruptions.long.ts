import type { Driver } from '@terminator-kit/accessibility';
import { click, Desktop } from '@terminator-kit/desktop';
import { soon, userDesktop } from '../native/witness.ts';
import { eventually } from '../support/index.ts';
import { Form, TOOLKITS } from './form.ts';

describe.each(TOOLKITS)('on %s', (toolkit) => {
  let driver: Driver;
  let desktop: Desktop;
  let form: Form;
  beforeAll(async () => {
    const { person, env } = await userDesktop();
    [driver, desktop, form] = [person, new Desktop(person), await Form.open(toolkit, env)];
  }, 120_000);
  afterAll(async () => {
    await form.close();
    await desktop.close();
  });

  const order = (...words: Parameters<Form['order']>) => (form.order(...words), form.sync());

  /** Gives the effect, and the buttons that the form says were pressed. */
  async function clickOn(name: string, role = 'Button') {
    const target = { selectors: [`role:${role} && name:"${name}"`], pid: form.pid, timeoutMs: 30_000 };
    const { effect } = await soon((progress) => click(desktop, target, { mustChange: true }, progress));
    await form.sync();
    return [effect, form.received.splice(0).flatMap(({ kind, target }) => (kind === 'press' ? target : []))];
  }

  /** Has `disturb` happen after the last look, just before the next press. */
  function beforePress(disturb: () => Promise<unknown>) {
    const real = driver.input.click;
    driver.input.click = async (...args) => {
      driver.input.click = real;
      await disturb();
      return real(...args);
    };
  }

  test.each([
    ['Inert', 'unconfirmed'],
    ['Count', 'confirmed'],
  ])("a field's complaint, which may move the buttons, leaves a click on %s %s", async (name, effect) => {
    await clickOn('Search', 'Edit');
    await order('complain', `Search is needed for ${name}`);
    expect(await clickOn(name)).toEqual([effect, [name]]);
  });

  // A page moves the focus even for a press that a disabled button or a dialog of its own swallows.
  if (toolkit === 'chromium') return;

  test('a button that is disabled just before the press confirms nothing', async () => {
    await clickOn('Decoy');
    beforePress(() => order('disable', 'Count'));
    expect(await clickOn('Count')).toEqual(['unconfirmed', []]);
    await order('calm');
  });

  // Qt stamps a dialog anew at each click that it swallows.
  if (toolkit === 'qt') return;

  test('a modal dialog confirms the click that opens it, and not one that it swallows', async () => {
    expect(await clickOn('Ask')).toEqual(['confirmed', ['Ask']]);
    await order('calm');
    beforePress(async () => {
      await order('dialog', true);
      await eventually(() => driver.windows.list().some(({ title }) => title === 'Reminder'));
    });
    expect(await clickOn('Count')).toEqual(['unconfirmed', []]);
  });
});
