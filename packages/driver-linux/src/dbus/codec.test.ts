import fc from 'fast-check';
import { createRequire } from 'node:module';
import { Decoder } from './decoder.ts';
import { Encoder } from './encoder.ts';

// Another implementation is the judge of the format.
const require = createRequire(import.meta.url);
const other = require(require.resolve('dbus-native').replace(/index\.js$/, 'lib/message.js'));

const SEEDED = { seed: 26, numRuns: 150 };
const CALL = { destination: ':1.7', path: '/a/b', interface: 'x.Y', member: 'Do' };

/** A signature, a value as it is sent, and the same as it is read. */
type Sample = [signature: string, sent: unknown, read: unknown];

const plain = (code: string, values: fc.Arbitrary<unknown>) => values.map((v): Sample => [code, v, v]);
const text = fc.string({ unit: 'binary' }).map((value) => value.replaceAll('\0', ''));
const SENT = [
  plain('s', text),
  plain('o', fc.constantFrom('/', '/org/a_1')),
  plain('b', fc.boolean()),
  plain('i', fc.integer()),
  plain('u', fc.integer({ min: 0, max: 2 ** 32 - 1 })),
  plain('d', fc.double({ noNaN: true, noDefaultInfinity: true })),
];
const ONLY_READ = [
  plain('q', fc.nat(65_535)),
  plain('n', fc.integer({ min: -32_768, max: 32_767 })),
  plain('x', fc.maxSafeInteger()),
  plain('t', fc.maxSafeNat()),
];

const column = (samples: Sample[], at: number) => samples.map((sample) => sample[at]);

function bodies(basics: fc.Arbitrary<Sample>[]) {
  const { any } = fc.letrec<{ any: Sample }>((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(...basics),
      tie('any').map(([type, sent, read]): Sample => ['v', [type, sent], read]),
      tie('any').map(([type, sent, read]): Sample => [`a{s${type}}`, [['key', sent]], { key: read }]),
      fc
        .tuple(tie('any'), fc.nat(3))
        .map(([[type, sent, read], count]): Sample => [
          `a${type}`,
          Array(count).fill(sent),
          Array(count).fill(read),
        ]),
      fc
        .array(tie('any'), { minLength: 1, maxLength: 3 })
        .map((parts): Sample => [`(${column(parts, 0).join('')})`, column(parts, 1), column(parts, 2)]),
    ),
  }));
  return fc.array(any, { maxLength: 4 }).map((parts) => ({
    signature: column(parts, 0).join(''),
    body: column(parts, 1),
    read: column(parts, 2),
  }));
}

test('a batch is written byte for byte as its messages would be one by one', () =>
  fc.assert(
    fc.property(fc.array(bodies(SENT), { minLength: 1, maxLength: 4 }), (batch) => {
      const encoder = new Encoder();
      batch.forEach((message, at) => encoder.add({ ...CALL, ...message }, at + 1));
      const expected = batch.map((message, at) => other.marshall({ ...CALL, ...message, serial: at + 1 }));
      expect(encoder.take().toString('hex')).toBe(Buffer.concat(expected).toString('hex'));
    }),
    SEEDED,
  ));

test('messages are read whole, wherever their bytes are cut', () =>
  fc.assert(
    fc.property(
      fc.array(bodies([...SENT, ...ONLY_READ])),
      fc.integer({ min: 1, max: 300 }),
      (batch, size) => {
        const signal = { ...CALL, type: 4, serial: 9, sender: ':1.2' };
        const bytes = Buffer.concat(batch.map((message) => other.marshall({ ...signal, ...message })));
        const [decoder, chunk, messages] = [new Decoder(), Buffer.alloc(size), []];
        for (let at = 0; at < bytes.length; at += size)
          messages.push(...decoder.read(chunk.subarray(0, bytes.copy(chunk, 0, at))));
        const { destination: _, ...header } = signal;
        expect(messages).toMatchObject(batch.map(({ read }) => ({ ...header, body: read })));
      },
    ),
    SEEDED,
  ));

test('a text larger than the slab leaves the calls around it whole', () => {
  const encoder = new Encoder();
  const texts = ['before', '€'.repeat(100_000), 'after'];
  encoder.add(CALL, 1);
  encoder.take();
  for (const one of texts) encoder.add({ ...CALL, signature: 'as', body: [[one]] }, 2);
  expect(new Decoder().read(encoder.take()).flatMap(({ body }) => body[0])).toEqual(texts);
});

test.each([
  ['s', 'a\0b'],
  ['o', 'no path'],
  ['i', 1.5],
  ['i', 2 ** 31],
  ['u', -1],
  ['d', NaN],
  ['s', undefined],
  ['(ii)', [1]],
])('%s refuses %j, and the next message is unharmed', (type, value) => {
  const encoder = new Encoder();
  expect(() => encoder.add({ ...CALL, signature: `s${type}`, body: ['x'.repeat(40), value] }, 1)).toThrow();
  encoder.add(CALL, 2);
  expect(encoder.take().equals(other.marshall({ ...CALL, serial: 2 }))).toBe(true);
});

const BIG_ENDIAN_REPLY = '42020001 00000004 00000001 0000000f 05017500 00000007 08016700 01690000 fffffffe';
const fromHex = (hex: string) => Buffer.from(hex.replaceAll(' ', ''), 'hex');

test('a big-endian peer is understood', () => {
  expect(new Decoder().read(fromHex(BIG_ENDIAN_REPLY))).toMatchObject([{ replySerial: 7, body: [-2] }]);
});

test.each([
  ['a text that runs past its message', '01690000', '01730000'],
  ['a length past the limit', '00000004', '7fffffff'],
  ['an unknown byte order', '42020001', '43020001'],
  ['an unknown type', '01690000', '017a0000'],
])('%s is an error', (_, from, to) => {
  expect(() => new Decoder().read(fromHex(BIG_ENDIAN_REPLY.replace(from, to)))).toThrow(/D-Bus/);
});
