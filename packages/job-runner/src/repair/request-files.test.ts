import fc from 'fast-check';
import { parseFixRequest } from './request-files.ts';

const holds = (property: fc.IProperty<unknown>) => fc.assert(property, { seed: 3, numRuns: 300 });

test('the target and the body survive every way of writing the front matter', () =>
  holds(
    fc.property(
      fc.record({
        job: fc.stringMatching(/^[a-z][\w-]{0,8}$/),
        body: fc.lorem(),
        lead: fc.constantFrom('', '\n', ' \n\n', '\ufeff'),
        key: fc.constantFrom('restart-from', 'Restart-From', 'restart_from', 'restartFrom'),
        quote: fc.constantFrom('', '"', "'", '`'),
        fence: fc.constantFrom('', '---\n', '----- \n'),
        newline: fc.constantFrom('\n', '\r\n'),
      }),
      ({ job, body, lead, key, quote, fence, newline }) => {
        const text = `${lead}${fence}${key}: ${quote}${job}${quote}\n${fence}${body}\n`;
        expect(parseFixRequest(text.replaceAll('\n', newline))).toEqual({
          restartFrom: job,
          stop: false,
          body,
        });
      },
    ),
  ));

test('whatever follows the front matter is the body, and cannot stop the run', () =>
  holds(
    fc.property(fc.array(fc.oneof(fc.string(), fc.constantFrom('---', 'status: stop'))), (lines) => {
      const body = ['Broken', ...lines].join('\n').trim();
      expect(parseFixRequest(`---\nrestart-from: a\n---\n${body}`)).toEqual({
        restartFrom: 'a',
        stop: false,
        body,
      });
    }),
  ));

test.each([
  ['# Title\n\n---\nrestart-from: a\n---\nBroken', '# Title\n\nBroken'],
  ['```yaml\nrestart-from: a\n```\nBroken\n```\nlog\n```', 'Broken\n```\nlog\n```'],
  ['Broken\n\n**Restart-from:** `a`', 'Broken\n\n**Restart-from:** `a`'],
])('the target of %j is found', (text, body) => {
  expect(parseFixRequest(text)).toEqual({ restartFrom: 'a', stop: false, body });
});

test.each([
  'I found a bug.\n\n---\nrestart-from: build\n---\nBroken',
  'Here it is:\n```yaml\n---\nrestart-from: build\n---\n```\nBroken',
  '---\n**Restart-From**: BUILD\n---\nBroken',
  '---\n__restart-from:__ build\n---\nBroken',
  '---\nreason: a: b\nrestart-from:\n  build\n---\nBroken',
  '---\nrestart-from:\n  - build\nstatus: failed\n---\nBroken',
  '---\nrestart-from: >-\n  build\n---\nBroken',
  '---\nrestart-from: [build]\n---\nBroken',
  '+++\nrestart_from = "build"\n+++\nBroken',
  '---\nrestart-from: build\nBroken',
  '## Restart from\n\n`build`\n\n## Status\n\nBroken in two ways',
  '- **Status:** 500 from the server\n- **Restart from:** build (it wrote the parser).\n\nBroken',
  '| restart-from | build |\n\nBroken',
  '---\ntitle: A bug\n---\nBroken\nrestart-from: build',
])('%j restarts from build', (text) => {
  expect(parseFixRequest(text, ['plan', 'build'])).toEqual({
    restartFrom: 'build',
    stop: false,
    body: expect.stringContaining('Broken'),
  });
});

test.each([
  'I cannot fix this safely.\n\n---\nstatus: stop\n---\n\nNo token',
  '---\n**Status:** STOP\n---\nNo token',
  '---\nstatus:\n  stop\n---\nNo token',
  'No token\n\n---\n\nSo I give up.\n\n**Status**: `Stop`.\n\n---\n',
  '## Status\nStopped\n\nNo token',
  'status: stop - No token',
  '{\n  "status": "stop",\n  "reason": "No token"\n}',
])('%j stops', (text) => {
  expect(parseFixRequest(text)).toMatchObject({ stop: true, body: expect.stringContaining('No token') });
});

test.each([
  ['---\nstatus: blocked\n---\nNo token', 'status: blocked'],
  ['---\nstatus: please stop\n---\nNo token', 'status: please stop'],
  ['---\nstop: true\n---\nNo token', 'stop: true'],
  ['---\nrestart: a\n---\nBroken', 'restart: a'],
  ['{"status": "stop"}', '"stop"'],
  ['Broken, so use restart-from: a please', 'restart-from: a'],
  ['---\nrestart-from: a\nrestart-from: b\n---\nBroken', 'both "a" and "b"'],
])('%j is refused rather than guessed at', (text, quoted) => {
  expect(() => parseFixRequest(text)).toThrow(quoted);
});
