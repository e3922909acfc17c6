import { Scope } from '@terminator-kit/core';
import { displayCaveat } from './display-caveat.ts';

const on = (hidden) => ({ current: { driver: { private: hidden } } });

test('each client is told once what to add, and every time that the display is hidden', () => {
  const [first, second] = [new Scope(), new Scope()];
  const said = [first, first, second].map((client) => displayCaveat(on(true), { env: {} }, client));
  expect(said.map((text) => text.includes("not the user's desktop"))).toEqual([true, true, true]);
  expect(said.map((text) => text.includes('env_vars'))).toEqual([true, false, true]);
});

test.each([
  [on(false), { env: {} }],
  [{}, { env: {} }],
  [on(true), { env: { TERMINATOR_HEADLESS: 'true' } }],
  [on(true), { env: {}, display: 'private' }],
])(
  'nothing is said of a real desktop, of none, or of a display that was asked for (%#)',
  (connection, options) => {
    expect(displayCaveat(connection, options, new Scope())).toBeUndefined();
  },
);
