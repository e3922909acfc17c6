import type { Received } from './form.ts';
import { type Evidence, judge } from './judge.ts';
import { planStep } from './plan.ts';

const confirmed = { isError: false, text: '', json: { effect: 'confirmed' } };
const failed = (delivered: boolean, error_type = 'NoEffect') => ({
  isError: true,
  text: '',
  json: { error_type, data: { delivered } },
});
const keys = (target: string, text: string) =>
  [...text].map((each): Received => ({ kind: 'key', target, text: each }));
const press = (target: string): Received => ({ kind: 'press', target });

const click = (more: Partial<Evidence>): Evidence => ({
  action: { tool: 'click_element', target: 'Count', args: {} },
  reply: confirmed,
  received: [press('Count')],
  before: '',
  after: '',
  ...more,
});
const TEXT = 'abcdefghijklmnop';
const typing = (target: string, more: Partial<Evidence>, submits = false): Evidence => ({
  action: {
    tool: 'type_into_element',
    target,
    args: {},
    text: TEXT,
    value: (old) => `${old}${TEXT}`,
    submits,
  },
  reply: confirmed,
  received: keys(target, TEXT),
  before: 'old',
  after: `old${TEXT}`,
  ...more,
});
const cutShort = (target: string, stray: string, reply = failed(true)) =>
  typing(target, { reply, received: [...keys(target, 'ab'), ...keys('Remark', stray)], after: 'oldab' });
const crashed = [press('Count'), { kind: 'crash' } as const];

test.each([
  ['a click that arrived', click({}), []],
  ['a click that did not', click({ received: [] }), ['false confirmed']],
  ['a dead button', click({ action: { ...click({}).action, futile: true } }), ['false confirmed']],
  ['a click on its neighbour', click({ received: [press('Decoy')] }), ['false confirmed', 'unsaid']],
  ['the same, admitted', click({ received: [press('Decoy')], reply: failed(true) }), []],
  ['two presses', click({ received: [press('Count'), press('Count')] }), ['sent twice']],
  ['a failure that hides its press', click({ reply: failed(false) }), ['unsaid']],
  ['no reply', click({ reply: undefined }), ['missed deadline']],
  ['a confirmed crash', click({ received: crashed }), ['false confirmed', 'crash misreported']],
  ['a reported crash', click({ received: crashed, reply: failed(true, 'ApplicationExited') }), []],
  ['text that arrived', typing('Name', {}), []],
  ['text that erased the old', typing('Name', { after: TEXT }), ['false confirmed']],
  ['text typed again', typing('Name', { received: keys('Name', `abc${TEXT}`) }), ['sent twice']],
  ['a missing Enter', typing('Name', {}, true), ['false confirmed']],
  [
    'an Enter that nobody asked for',
    typing('Name', { received: [{ kind: 'submit', target: 'Name' }] }),
    ['astray'],
  ],
  ['one burst astray', cutShort('Name', 'cdefghijkl'), []],
  ['one burst astray, unsaid', cutShort('Name', 'cd', failed(false)), ['unsaid']],
  ['more than a burst', cutShort('Name', 'cdefghijklm'), ['astray']],
  ['one key of a secret', cutShort('Password', 'c'), []],
  ['two keys of a secret', cutShort('Password', 'cd'), ['astray']],
  ['a shown secret', typing('Password', { reply: { ...confirmed, text: 'got defgh' } }), ['secret in reply']],
])('the judge, on %s', (_, evidence, violations) => {
  expect(judge(evidence)).toEqual(violations);
});

test('a step depends on its key alone, and the steps between them use every disturbance', () => {
  const plan = () => Array.from({ length: 500 }, (_, step) => planStep(`1/qt/${step}`));
  expect(JSON.stringify(plan())).toBe(JSON.stringify(plan()));
  expect(new Set(plan().flatMap(({ disturbance }) => disturbance?.kind ?? [])).size).toBe(11);
});
