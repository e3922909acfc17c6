import fc from 'fast-check';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Concealer } from './concealer.ts';
import { Secrets } from './secrets.ts';

const newFolder = () => mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'key-'));
const folder = newFolder();
function given(values: Record<string, unknown>, keyFolder = folder) {
  const secrets = new Secrets();
  for (const [name, value] of Object.entries(values)) secrets.add(value, name);
  return new Concealer(secrets, { given: new Map(Object.entries(values)), opening: '<secret ', keyFolder });
}

test('whatever is concealed holds no secret, and comes back exactly', () => {
  const token = 'Zq9 "s3cret/AAAbbbCCC';
  const values = { token, pin: 4711, key: 'Zq9-line-one\nZq9-line-two' };
  const [writer, reader] = [given(values), given(values)];
  const part = fc.constantFrom(
    ...[token, token.slice(0, 12), encodeURIComponent(token), token.replace(' ', '+'), btoa(`x${token}`)],
    ...[token.replace('s3', '\x1b[1ms3'), values.key, 'Zq9-line-two', '4711', '***', '…', ' ', '<', '>'],
    ...['<secret ', '<secret token>', '<secret other>', '<secret - as written 0>', '<secret pin sealed AA>'],
  );
  const text = fc.array(part, { maxLength: 6 }).map((parts) => parts.join(''));
  const leaf = fc.oneof(text, fc.constantFrom(4711, 47110, null, true));
  const data = fc.dictionary(
    fc.oneof(text, fc.constantFrom('pin', 'status')),
    fc.oneof(leaf, fc.array(leaf)),
  );
  fc.assert(
    fc.property(data, (original) => {
      const stored = JSON.stringify(writer.conceal(original));
      expect(stored.replace(/sealed [\w-]+/g, '')).not.toMatch(/Zq9|s3cret|4711(?!0)/);
      expect(reader.reveal(JSON.parse(stored))).toEqual({ data: original, lacking: [] });
    }),
    { seed: 15, numRuns: 500 },
  );
});

test('a secret that has changed takes the old one’s place, in the encodings that have a name too', () => {
  const stored = given({ token: 'old/token-1' }).conceal(['Bearer old/token-1', '?t=old%2Ftoken-1']);
  expect(stored).toEqual(['Bearer <secret token>', '?t=<secret token as a URL>']);
  expect(given({ token: 'new/2' }).reveal(stored).data).toEqual(['Bearer new/2', '?t=new%2F2']);
});

test.each([
  ['what shares its start', { pw: 'production-db-4711' }, 'production-eu'],
  ['an everyday word', { pw: 'admin' }, 'admin'],
  ['a short number', { pw: '312' }, 'order 3125'],
  ['a value that two secrets had', { pw: 'same-value-1', other: 'same-value-1' }, 'is same-value-1'],
])('%s is not rewritten when the secret changes', (_, values, text) => {
  const stored = given(values).conceal({ pw: values.pw, text });
  expect(given(values).reveal(stored).data.text).toBe(text);
  expect(given({ ...values, pw: 'changed-value-2' }).reveal(stored)).toMatchObject({
    data: { pw: 'changed-value-2' },
    lacking: ['pw'],
  });
});

test('a guess at a short secret cannot be tested without the key', () => {
  const stored = given({ pin: '1234' }).conceal('code 1234');
  expect(given({ pin: '1234' }, newFolder()).reveal(stored).lacking).toEqual(['pin']);
});
