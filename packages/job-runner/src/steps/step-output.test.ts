import { Secrets } from '@terminator-kit/core';
import fc from 'fast-check';
import { StepOutput } from './step-output.ts';

function shown(text: string, secret: string, cuts: number[]) {
  const masker = new Secrets();
  masker.add(secret);
  let all = '';
  const reader = new StepOutput({
    masker,
    interpret: (line) => line,
    show: (part) => (all += part),
  }).reader();
  const bytes = Buffer.from(text);
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
  ends.forEach((end, index) => reader.write(bytes.subarray(ends[index - 1] ?? 0, end)));
  reader.end();
  return all;
}

test('wherever the chunks end, the text is whole and the secret is masked', () => {
  const secret = 'pä55-🔑-word';
  const parts = fc.array(fc.constantFrom(secret, ' ', 'é', '🙂', '\n', 'pä5', 'x'.repeat(40_000)), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(parts, fc.array(fc.nat(), { maxLength: 30 }), (list, cuts) => {
      const text = `${list.join('')}\n`;
      expect(shown(text, secret, cuts) === text.replaceAll(secret, '***')).toBe(true);
    }),
    { seed: 5, numRuns: 200 },
  );
});

test('a secret at the edge of a line too long to hold is masked', () => {
  for (let overhang = 0; overhang <= 8; overhang++) {
    const text = `${'x'.repeat(70_000)}hunter22 end\n`;
    expect(shown(text, 'hunter22', [70_000 + overhang]).slice(70_000)).toBe('*** end\n');
  }
});

test('wherever the chunks of a line without end fall, no spelling is shown in part', () => {
  const secret = `Zq9 "${'Kj/'.repeat(2000)}" Wx7`;
  const spellings = [
    secret,
    encodeURIComponent(secret),
    [...secret].join('\x1b[K'),
    Buffer.from(secret).toString('base64').slice(0, -4),
    secret.slice(0, 10),
  ];
  const part = fc.tuple(fc.nat(70_000), fc.constantFrom(...spellings));
  fc.assert(
    fc.property(fc.array(part, { maxLength: 5 }), fc.array(fc.nat(), { maxLength: 40 }), (parts, cuts) => {
      const text = parts.map(([length, spelt]) => `${'.'.repeat(length + 1)}${spelt}`).join('');
      expect(shown(text, secret, cuts).replace(/[.*\n]/g, '')).toBe('');
    }),
    { seed: 5, numRuns: 25 },
  );
});

test('a secret that a line of the other stream cuts in two is masked', () => {
  const secret = 'Zq9-Kj7xW_p2Lm5vT8';
  for (let at = 1; at < secret.length; at++) {
    const text = `key ${secret.slice(0, at)}warning\nnote\n${secret.slice(at)} end\n`;
    const start = at < 4 ? secret.slice(0, at) : '***';
    expect(shown(text, secret, [])).toBe(`key ${start}warning\nnote\n*** end\n`);
    expect(shown(text, secret, [text.indexOf('note')])).toMatch(/note\n\*\*\* end\n$/);
  }
  expect(shown('Zq9-Kjone\n7xW_p2two\nLm5vT8\n', secret, [])).toBe('***one\n***two\n***\n');
  expect(shown(`${secret}\n8 passed\nvT8\n`, secret, [])).toBe('***\n8 passed\nvT8\n');
});
