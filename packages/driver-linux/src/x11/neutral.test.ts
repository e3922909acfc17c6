import { parseKeys, textToStrokes } from '@terminator-kit/accessibility';
import { Connection } from './connection.ts';
import { Mask, readKeyboardState, setLocks, XTEST_KEYBOARD } from './keyboard-state.ts';
import { openStage, soon, type Stage, type Witness } from './testing/witness.ts';
import { Op } from './wire.ts';
import { fakeOnDevice } from './xtest.ts';

/** Xvfb's stand-ins for real devices. */
const [MOUSE, KEYBOARD] = [6, 7];
const Key = { Shift: 50, Ctrl: 37, Alt: 64, a: 38 };

let stage: Stage;
let witness: Witness;
let person: Connection;

function hold(device: number, code: number, down: boolean) {
  fakeOnDevice(person, device, device === MOUSE ? 'button' : 'key', code, down);
  person.sync();
}
const modifiersAndButtons = () => person.call(Op.QueryPointer, 0, person.root).readUInt16LE(24);
const type = (text: string) => soon((progress) => stage.input.sendKeys(textToStrokes(text), progress));
const presses = async () => (await witness.events()).filter(({ kind }) => kind === 'button-press');

beforeAll(async () => {
  stage = await openStage();
  witness = await stage.openWitness();
  person = await soon((progress) => Connection.open(stage.session.env, progress));
});
afterAll(() => {
  person.close();
  return stage.close();
});
beforeEach(async () => {
  await soon((progress) => stage.input.sendKeys(parseKeys('{Ctrl}a{Delete}'), progress));
  await witness.events();
});

test.each([
  ['Shift', KEYBOARD],
  ['Ctrl', KEYBOARD],
  ['Alt', KEYBOARD],
  ['Shift', XTEST_KEYBOARD],
] as const)('%s, held on device %d, changes no key and is held again afterwards', async (name, device) => {
  hold(device, Key[name], true);
  const before = modifiersAndButtons();
  expect(before).not.toBe(0);
  const restore = stage.input.neutralize!();
  await type('plum-42 X');
  restore();
  expect(await witness.text()).toBe('plum-42 X');
  expect(modifiersAndButtons()).toBe(before);
  hold(device, Key[name], false);
  expect(modifiersAndButtons()).toBe(0);
  await type('Ab');
  expect(await witness.text()).toBe('plum-42 XAb');
});

test('a modifier that the person lets go of meanwhile is not left stuck', () => {
  hold(KEYBOARD, Key.Shift, true);
  const restore = stage.input.neutralize!();
  hold(KEYBOARD, Key.Shift, false);
  restore();
  expect(modifiersAndButtons()).toBe(0);
});

test('a held letter is released, and not typed again', async () => {
  hold(KEYBOARD, Key.a, true);
  const restore = stage.input.neutralize!();
  await type('ba');
  restore();
  expect(await witness.text()).toBe('aba');
});

test('sticky modifiers are lifted and put back, and Caps Lock and Num Lock stay on', async () => {
  const locks = { locked: Mask.Control | Mask.CapsLock | Mask.NumLock, latched: Mask.Shift };
  expect(readKeyboardState(person)).toMatchObject({ locked: 0, latched: 0 });
  setLocks(person, locks, true);
  person.sync();
  const restore = stage.input.neutralize!();
  await type('plum-42');
  restore();
  expect(readKeyboardState(person)).toMatchObject(locks);
  setLocks(person, locks, false);
  person.sync();
  expect(await witness.text()).toBe('plum-42');
});

test("the person's button is released for good, and our own stays down", async () => {
  await soon((progress) => stage.input.movePointer(witness.pad(), progress));
  hold(MOUSE, 1, true);
  expect(modifiersAndButtons()).not.toBe(0);
  stage.input.neutralize!()();
  expect(modifiersAndButtons()).toBe(0);
  await soon((progress) => stage.input.setButton('right', true, progress));
  stage.input.neutralize!()();
  expect(modifiersAndButtons()).not.toBe(0);
  await soon((progress) => stage.input.setButton('right', false, progress));
});

test('swapped buttons and a reversed wheel arrive as they were meant, and stay swapped', async () => {
  const SET_POINTER_MAPPING = 116;
  const mapping = () => person.call(Op.GetPointerMapping, 0);
  const swapped = Buffer.from(mapping().subarray(32, 32 + mapping().readUInt8(1)));
  swapped.set([3, 2, 1, 5, 4]);
  person.call(SET_POINTER_MAPPING, swapped.length, swapped);
  for (const button of ['left', 'right'] as const)
    await soon((progress) => stage.input.click(witness.pad(), button, 1, progress));
  expect(await presses()).toMatchObject([{ button: 1 }, { button: 3 }]);
  await soon((progress) => stage.input.wheel(witness.pad(), 'down', 1, progress));
  expect(await witness.events()).toMatchObject([{ direction: 'down' }]);
  expect([...mapping().subarray(32, 37)]).toEqual([3, 2, 1, 5, 4]);
});
