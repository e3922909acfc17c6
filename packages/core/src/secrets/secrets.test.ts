import fc from 'fast-check';
import { mkdtempSync, readFileSync, rmSync, appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { AutomationError } from '../errors.ts';
import { headOf, tailOf } from '../files/cuts.ts';
import { FingerprintFile } from './fingerprint-file.ts';
import { keepWhole } from './live-secrets.ts';
import { maskError } from './mask-error.ts';
import { Secrets } from './secrets.ts';

const base64 = (text: string) => Buffer.from(text).toString('base64');
const knowing = (...values: unknown[]) => {
  const secrets = new Secrets();
  for (const value of values) secrets.add(value);
  return secrets;
};
const masked = (secret: string, text: string) => knowing(secret).maskText(text);
const check = <T>(property: fc.IProperty<T>) => fc.assert(property, { seed: 15, numRuns: 150 });

/** What a later attempt knows of the values. */
function recalling(...values: string[]) {
  const folder = mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'masks-'));
  const [path, file, secrets] = [join(folder, 'masks'), new FingerprintFile(folder), new Secrets()];
  for (const value of values) file.append(path, value);
  new FingerprintFile(folder).recall(path, secrets);
  return Object.assign(secrets, { folder, path });
}

const json = (text: string) => JSON.stringify(text).slice(1, -1);
const unit = (character: string) => character.charCodeAt(0).toString(16).padStart(4, '0');
const bytes = (text: string, write: (byte: number) => string) =>
  [...Buffer.from(text)].map((byte) => (byte < 128 ? json(String.fromCharCode(byte)) : write(byte))).join('');
const ENCODINGS: Record<string, (text: string) => string> = {
  json,
  asciiJson: (text) => json(text).replace(/[^ -~]/g, (character) => `\\u${unit(character)}`),
  phpJson: (text) => json(text).replaceAll('/', '\\/'),
  everyUnit: (text) => text.replace(/[^]/g, (character) => `\\u${unit(character).toUpperCase()}`),
  url: encodeURIComponent,
  lowerUrl: (text) => encodeURIComponent(text).replace(/%../g, (code) => code.toLowerCase()),
  html: (text) => text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`),
  pythonBytes: (text) => bytes(text, (byte) => `\\x${byte.toString(16)}`),
  git: (text) => bytes(text, (byte) => `\\${byte.toString(8)}`),
  shell: (text) => text.replace(/[ "'\\&<>]/g, '\\$&'),
};
const encoding = fc.constantFrom(...Object.keys(ENCODINGS));
const oddText = fc.string({ unit: fc.constantFrom(...' "\'\\/%+&<>é😀n41u;#'), maxLength: 8 });
/** Every other part of it is a word that no encoding touches, and so shows a leak. */
const oddSecret = fc.tuple(oddText, oddText, oddText).map(([a, b, c]) => `${a}Zq${b}Wx${c}Kj`);

describe.each([
  ['that is known', (secret: string) => knowing(secret)],
  ['that an earlier attempt masked', (secret: string) => recalling(secret)],
])('a secret %s', (_, open) => {
  test('is masked under two layers of any escaping, and the text around it stays', () =>
    check(
      fc.property(oddSecret, encoding, fc.option(encoding), (secret, inner, outer) => {
        const once = ENCODINGS[inner]!(secret);
        expect(open(secret).maskText(`(${outer ? ENCODINGS[outer]!(once) : once})`)).toBe('(***)');
      }),
    ));

  test('is masked in a form, in CSV, in shell quotes and as Node shows it', () =>
    check(
      fc.property(oddSecret, (secret) => {
        const forms = [
          new URLSearchParams({ p: secret }).toString(),
          secret.replaceAll('"', '""'),
          secret.replaceAll("'", `'"'"'`),
          inspect({ secret }),
        ];
        expect(open(secret).maskText(forms.join('\n'))).not.toMatch(/Zq|Wx|Kj/);
      }),
    ));

  test('is masked with terminal codes anywhere inside it', () => {
    const code = fc.constantFrom('', '', '\x1b[01;31m\x1b[K', '\x1b[m', '\x1b(B', '\x1b]8;;x\x07', '\0');
    check(
      fc.property(oddSecret, fc.infiniteStream(code), fc.boolean(), (secret, codes, escaped) => {
        const coloured = [...secret].map((character) => character + codes.next().value).join('');
        expect(open(secret).maskText(escaped ? json(coloured) : coloured)).not.toMatch(/[ZqWxKj](?<!\[K|;x)/);
      }),
    );
  });

  test('is masked from its tenth character on, wherever somebody cut it', () => {
    const secret = 'Zq9s3"cret AAAbbbCCCdddE';
    const secrets = open(secret);
    for (let length = 10; length <= secret.length; length++) {
      for (const encode of [String, json, encodeURIComponent])
        expect(secrets.maskText(`got ${encode(secret.slice(0, length))}\nnext`)).toBe('got ***\nnext');
    }
    expect(secrets.maskText('got Zq9s3"cre')).toBe('got Zq9s3"cre');
  });

  test('leaves no three of its bytes in base64, at any alignment and width, in either alphabet', () =>
    check(
      fc.property(
        fc.stringMatching(/^[!-~]{20,120}$/),
        fc.nat(100),
        fc.constantFrom(60, 64, 76, 1000),
        fc.constantFrom('base64', 'base64url' as const),
        (secret, before, width, alphabet) => {
          const digits = Buffer.from(`${'\0'.repeat(before)}${secret}\0\0\0\0`).toString(alphabet);
          const shown = open(secret).maskText(digits.replace(new RegExp(`.{${width}}`, 'g'), '$&\r\n'));
          // A zero is the digit A, and two bytes at each end may share their group with other text.
          expect(shown.replace(/[A*=\r\n]/g, '').length).toBeLessThanOrEqual(6);
        },
      ),
    ));

  test('is masked on each line that it is wrapped onto', () => {
    const wrapped = 'token: Zq9s3cretAAA\r\n  bbbCCCdddEEEfff\n  ggg and on';
    expect(open('Zq9s3cretAAAbbbCCCdddEEEfffggg').maskText(wrapped)).toBe('token: ***\r\n***\n*** and on');
  });

  test('of one or two characters is masked only where it stands alone', () => {
    expect(open('1').maskText('n=1, code 127, utf-16, v1')).toBe('n=***, code 127, utf-16, v1');
    expect(open('123').maskText('4111123')).toBe('4111***');
  });

  test('is masked line by line, and its braces are nobody’s secret', () => {
    const secrets = open('{\n  "type": "service",\r\n  "key": "abcdef123456"\n}\n');
    expect(secrets.maskText('> "key": "abcdef123456"\n')).toBe('> ***\n');
    expect(secrets.maskText('{\n  "type": "module"\n}')).toBe('{\n  "type": "module"\n}');
  });

  test.each([
    [
      'https://hooks.example.com/T0123/B0456/xyz',
      'https://hooks.example.com/docs',
      'https://hooks.example.com/T0123/B045',
    ],
    ['postgres://app:hunter2@db/main', 'postgres://localhost/test', 'postgres://app:hunter'],
    ['/home/ada/keys/4f9a8b7c6d5e.pem', '/home/ada/project/a.png', '/home/ada/keys/4f9a8b7c6d'],
    ['-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBg', '-----BEGIN CERTIFICATE-----', 'MIIEvQIBAD'],
  ])('%j leaves alone what only opens as it does', (secret, harmless, cut) => {
    const [first, second] = open(secret).maskText(`${harmless}\n${cut}`).split('\n');
    expect(first).toBe(harmless);
    expect([`${cut.slice(0, -10)}***`, '***']).toContain(second);
  });

  test('is never cut through while its run lasts', () => {
    const secret = 'Zq9s3"cretAAAbbbCCCdddE';
    const text = `one ${json(secret)} two`;
    const release = keepWhole(open(secret));
    for (let length = 0; length <= text.length; length++) {
      for (const piece of [headOf(text, length), tailOf(text, length)]) {
        expect(piece.length).toBeLessThanOrEqual(length);
        expect(piece.replace(json(secret), '')).toMatch(/^[one tw*]*$/);
      }
    }
    release();
    expect(headOf(text, 7)).toBe('one Zq9');
  });
});

test.each([
  ['Token hunter2hu…', 'Token ***…'],
  ['…r2hunter3 was refused', '…*** was refused'],
  ['…nter3 and hunter…!', '…*** and ***…!'],
  ['a hunter walked… on', 'a hunter walked… on'],
  ['hun…', 'hun…'],
])('%s becomes %s', (text, shown) => {
  expect(knowing('other', 'hunter2hunter3').maskText(text)).toBe(shown);
});

test.each([
  ['hunter2hunter2\n', '***K'],
  ['user:hunter2hunter2', 'dXNlcjpo***Mg=='],
  ['bot:hunter2hunter2@', 'Ym90Omh1***QA=='],
])('the base64 of %j is masked', (text, shown) => {
  expect(masked('hunter2hunter2', base64(text))).toBe(shown);
});

test('base64 that is wrapped, and XML, are masked', () => {
  const secret = Array.from({ length: 33 }, (_, index) => index + 100).join('');
  expect(masked(secret, base64(secret).replace(/.{76}/, '$&\n'))).toBe('***\n***');
  expect(masked('a<b&"c', '<p>a&lt;b&amp;&quot;c</p>')).toBe('<p>***</p>');
});

test('a password of six characters is masked in a Basic header', () => {
  for (const user of ['a', 'ab', 'abc']) expect(masked('s3cr3t', base64(`${user}:s3cr3t`))).toContain('***');
});

test('the colour that ends inside a secret still ends', () => {
  expect(masked('hunter22', '\x1b[31mhun\x1b[mter22 ok')).toBe('\x1b[31m***\x1b[m ok');
});

test('text with no secret in it stays as it is', () =>
  check(
    fc.property(fc.string({ unit: 'binary' }), oddText, (text, odd) => {
      expect(masked('Zq9s3cretAAAbbb', text + odd)).toBe(text + odd);
    }),
  ));

test('our own words survive a secret that is part of one, and a field of that name hides nothing else', () => {
  const secrets = knowing('run', 'success', 'click', 1, '2026', 'hunter22', 'swordfishing');
  const ours = { status: 'success', type: 'running', tool: 'click_element', index: 1, success: true };
  const stamped = { ...ours, timestamp: '2026-01-01T00:00:00.000Z' };
  expect(secrets.mask(stamped)).toEqual(stamped);
  expect(
    secrets.mask({ status: 'got hunter22', type: 'a_swordfishing', tool: 'click', total: 2026, hunter22: 1 }),
  ).toEqual({ status: 'got ***', type: 'a_***', tool: '***', total: '***', '***': '***' });
  expect(secrets.maskFields({ runKey: 'a run', exitCode: 1 })).toEqual({ runKey: 'a ***', exitCode: 1 });
});

test('a piece of a secret is masked, but only the whole proves that it is there', () => {
  const secrets = knowing('production-db-4711');
  expect(secrets.areIn('production-eu')).toBe(false);
  expect(secrets.areIn(base64('x:production-db-4711'))).toBe(true);
});

test('an error is masked in all that a printer shows', () => {
  const details = { hint: 'hunter22', callLog: ['hunter22'], data: { a: 'hunter22' }, cause: 'hunter22' };
  for (const error of [new AutomationError('Timeout', 'no hunter22', details), new Error('no hunter22')]) {
    const shown = inspect(maskError(error, knowing('hunter22')), { depth: 9 });
    expect(shown).toContain('no ***');
    expect(shown).not.toContain('hunter');
  }
});

describe('the file of masks', () => {
  test('outlasts a kill in mid-line', () => {
    const { folder, path } = recalling('first-value');
    appendFileSync(path, readFileSync(path).subarray(0, 40));
    const [second, third] = [new FingerprintFile(folder), new Secrets()];
    second.recall(path, new Secrets());
    second.append(path, '42');
    new FingerprintFile(folder).recall(path, third);
    expect(third.maskText('first-value, 42, 43')).toBe('***, ***, 43');
  });

  test('is of no use without the key', () => {
    const { folder, path } = recalling('1234');
    rmSync(join(folder, 'sealing-key'));
    expect(() => new FingerprintFile(folder).recall(path, new Secrets())).toThrow(
      'cannot be read with the key',
    );
  });
});
