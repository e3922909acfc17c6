import { createHash } from 'node:crypto';
import { Fingerprints } from './fingerprints.ts';
import { Secrets } from './secrets.ts';

// Work that grew with the secrets times the text would not finish any of these.

const digest = (seed: number) => createHash('sha256').update(String(seed)).digest('base64');

test('20,000 values with one opening, each masked between two lines of output', () => {
  const secrets = new Secrets();
  const token = (index: number) => `ghp_${digest(index)}`;
  for (let index = 0; index < 20_000; index++) {
    secrets.add(token(index));
    expect(secrets.maskText(`${token(index)} ${token(index >> 1)} ghp_\n`)).toBe('*** *** ghp_\n');
  }
});

test('a key file of 1 MB, printed as it is, as JSON and in base64', () => {
  const key = Array.from({ length: 23_000 }, (_, index) => digest(index)).join('\n');
  const secrets = new Secrets();
  secrets.add(key);
  const printed = [key, JSON.stringify(key), btoa(key).replace(/.{76}/g, '$&\n')].join('\n');
  expect(secrets.maskText(printed).replace(/[*"=\n]/g, '').length).toBeLessThan(4);
});

test.each(['a', '\\', '%', '\x1b[', '\x1b]', 'aaaa…', ' '])('8 MB of %j, against a secret made of it', (unit) => {
  const secret = `${unit.repeat(5000)}end`;
  const [known, recalled, prints] = [new Secrets(), new Secrets(), new Fingerprints('salt')];
  known.add(secret);
  for (const print of prints.of(secret)) prints.add(print);
  recalled.recall(prints);
  const flood = `${unit.repeat(8_000_000 / unit.length)}end`;
  for (const secrets of [known, recalled]) expect(secrets.maskText(flood).includes('end')).toBe(false);
});
