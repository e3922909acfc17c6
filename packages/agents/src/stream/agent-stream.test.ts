// The fixtures are what the real programs printed with a mock model, less their longest records.
import { addUsage, NO_USAGE } from '@terminator-kit/run-registry';
import fc from 'fast-check';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ADAPTERS, type AgentName, AGENTS } from '../adapters/table.ts';
import { AgentStream } from './agent-stream.ts';
import { type AgentEvent, describeAgentEvent } from './events.ts';

const fixture = (name: string) => readFileSync(new URL(`../fixtures/${name}.txt`, import.meta.url));

function read(agent: AgentName, chunks: Buffer[], before = NO_USAGE, env = {}) {
  const events: AgentEvent[] = [];
  const plain: string[] = [];
  const stream = new AgentStream(ADAPTERS[agent], env, before, {
    event: (event) => events.push(event),
    plain: (line) => plain.push(line),
  });
  const reader = stream.reader();
  for (const chunk of chunks) reader.write(chunk);
  reader.end();
  const usage = () =>
    events.flatMap((event) => (event.type === 'usage' ? event.usage : [])).reduce(addUsage, NO_USAGE);
  const told = (type: string) => events.filter((event) => event.type === type).map(describeAgentEvent);
  return { stream, events, plain, usage, told };
}

describe.each(AGENTS)('%s', (agent) => {
  const first = fixture(`${agent}-first`);
  // The others were given a model with no price.
  const used = (replies: number) => ({
    input_tokens: 1000 * replies,
    output_tokens: 50 * replies,
    ...(agent === 'claude' && { cost_usd: replies / 200 }),
  });

  test('gives its calls, denials, retries, usage and last words', () => {
    const { stream, plain, told, usage } = read(agent, [first]);
    expect(told('tool')).toEqual(
      [/ npm test 2>&1$/, / mkfifo /, /wt\/a\.txt$/, /run\/s\.md$/, / git add a\.txt$/].map((text) =>
        expect.stringMatching(text),
      ),
    );
    expect(told('denial')).toEqual(
      ADAPTERS[agent].limitsCommands
        ? [expect.stringContaining('mkfifo'), expect.stringContaining('git add')]
        : [],
    );
    expect(told('retry')).toEqual([expect.stringContaining('429')]);
    expect(usage()).toEqual(used(6));
    expect(stream).toMatchObject({
      conversation: expect.any(String),
      lastWords: 'Done.\nOUTCOME: complete',
      result: {},
    });
    expect([stream.result?.error, plain]).toEqual([undefined, []]);
  });

  test('counts a resumed conversation from where it stood', () => {
    const resumed = read(agent, [fixture(`${agent}-resumed`)], used(6));
    expect(resumed.usage()).toEqual(used(2));
    expect(resumed.stream.conversation).toBe(read(agent, [first]).stream.conversation);
  });

  test('has failed when its model refuses', () => {
    expect(read(agent, [fixture(`${agent}-refused`)]).stream.result?.error).toMatch(/Refused with [45]00/);
  });

  test('is read alike however its bytes arrive', () => {
    const whole = read(agent, [first]).events;
    const windows = Buffer.from(first.toString().replaceAll('\n', '\r\n'));
    fc.assert(
      fc.property(fc.array(fc.nat(windows.length)), (cuts) => {
        const ends = [0, ...cuts.sort((a, b) => a - b), windows.length];
        const chunks = ends.slice(1).map((end, index) => windows.subarray(ends[index], end));
        expect(read(agent, chunks).events).toEqual(whole);
      }),
      { seed: 19, numRuns: 10 },
    );
  });

  test('survives records of another shape, and invents no figure from them', () => {
    const records = first
      .toString()
      .split('\n')
      .filter((line) => line.startsWith('{'));
    fc.assert(
      fc.property(fc.nat(), fc.constantFrom<unknown>(undefined, null, 'text', [], {}, -1), (place, odd) => {
        let count = 0;
        const damaged = records.map((line) =>
          JSON.stringify(JSON.parse(line), (key, value) =>
            key && count++ % 23 === place % 23 ? odd : value,
          ),
        );
        const { input_tokens, output_tokens } = read(agent, [Buffer.from(damaged.join('\n'))]).usage();
        expect(input_tokens >= 0 && output_tokens >= 0 && input_tokens + output_tokens < 2 * 6300).toBe(true);
      }),
      { seed: 19, numRuns: 40 },
    );
  });
});

test.each([
  ['codex', (id: string) => `.codex/sessions/2026/12/31/rollout-2026-12-31T04-28-28-${id}.jsonl`],
  ['gemini', (id: string) => `.gemini/tmp/wt/chats/session-2026-12-31T04-29-${id.slice(0, 8)}.jsonl`],
] as const)('%s is counted before it ends, from its own file', (agent, nameOf) => {
  const HOME = mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'home'));
  const lines = fixture(`${agent}-first`).toString().trim().split('\n');
  const { stream, usage } = read(agent, [Buffer.from(lines.slice(0, -1).join('\n'))], NO_USAGE, { HOME });
  stream.readJournal();
  expect(usage()).toEqual(NO_USAGE);

  const path = join(HOME, nameOf(stream.conversation!));
  const journal = fixture(`${agent}-journal`);
  const cut = journal.indexOf('\n') + 20;
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, journal.subarray(0, cut));
  stream.readJournal();
  expect(usage()).toEqual({ input_tokens: 1000, output_tokens: 50 });
  appendFileSync(path, journal.subarray(cut));
  stream.readJournal();
  stream.reader().write(Buffer.from(`${lines.at(-1)}\n`));
  expect(usage()).toEqual({ input_tokens: 8000, output_tokens: 400 });
});
