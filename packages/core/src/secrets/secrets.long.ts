import { createHash } from 'node:crypto';
import { Fingerprints } from './fingerprints.ts';
import { Secrets } from './secrets.ts';

// Work that grew with the secrets times the text would not finish any of these.

const digest = (seed: number) => createHash('sha256').update(String(seed)).digest('base64');

test('5,000 values with one opening, each masked between two lines of output', () => {
  const secrets = new Secrets();
  const token = (index: number) => `ghp_${digest(index)}`;
  for (let index = 0; index < 5000; index++) {
    secrets.add(token(index));
    expect(secrets.maskText(`${token(index)} ${token(index >> 1)} ghp_\n`)).toBe('*** *** ghp_\n');
  }
});

test('a key file of 200 KB, printed as it is, as JSON and in base64', () => {
  const key = Array.from({ length: 4500 }, (_, index) => digest(index)).join('\n');
  const secrets = new Secrets();
  secrets.add(key);
  const printed = [key, JSON.stringify(key), btoa(key).replace(/.{76}/g, '$&\n')].join('\n');
  expect(secrets.maskText(printed).replace(/[*"=\n]/g, '').length).toBeLessThan(4);
});

test.each(['a', '\\', '%', '\x1b[', '\x1b]', 'aaaa…', ' '])(
  'a flood of %j, against a secret made of it',
  (unit) => {
    const secret = `${unit.repeat(5000)}end`;
    const [known, recalled, prints] = [new Secrets(), new Secrets(), new Fingerprints('salt')];
    known.add(secret);
    for (const print of prints.of(secret)) prints.add(print);
    recalled.recall(prints);
    const flood = `${unit.repeat(1_000_000 / unit.length)}end`;
    for (const secrets of [known, recalled]) expect(secrets.maskText(flood).includes('end')).toBe(false);
  },
);

test.each(['', '\x1b]', '\x1b[', '\x1b'])('one line of 12 MB after %j overflows no stack', (opening) => {
  const secrets = new Secrets();
  secrets.add('hunter2hunter2');
  for (const unit of ['1', ' '])
    expect(secrets.maskText(`${opening}${unit.repeat(12_000_000)}\nhunter2hunter2`).slice(-4)).toBe('\n***');
});
