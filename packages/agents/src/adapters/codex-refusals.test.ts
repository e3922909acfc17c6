import { codex } from './codex.ts';

const COMPLAINT = 'mkfifo: Read-only file system\n';

function refuse(translator, where, at = Date.now() + 1000) {
  const item = { id: 'a', type: 'command_execution', status: 'failed', command: 'mkfifo x' };
  if (where === 'stream')
    return translator.record({ type: 'item.completed', item: { ...item, aggregated_output: COMPLAINT } });
  return [
    { type: 'function_call', arguments: '{"cmd":"mkfifo x"}' },
    { type: 'function_call_output', output: `Process exited with code 1\nOutput:\n${COMPLAINT}` },
  ].flatMap((payload) =>
    translator.journal({ timestamp: new Date(at).toISOString(), payload: { ...payload, call_id: 'c' } }),
  );
}

test.each([
  [['journal'], 1],
  [['stream', 'journal'], 1],
  [['journal', 'stream'], 1],
  [['stream', 'journal', 'journal'], 2],
  [['stream', 'stream', 'journal', 'journal'], 2],
])('refusals seen in %j are told %i times', (places, times) => {
  const translator = codex.translator();
  expect(
    places.flatMap((where) => refuse(translator, where)).filter(({ type }) => type === 'denial'),
  ).toEqual(Array(times).fill({ type: 'denial', name: 'shell', detail: 'mkfifo x' }));
});

test('a refused call that only the journal has counts as a call', () => {
  expect(refuse(codex.translator(), 'journal').map(({ type }) => type)).toEqual(['tool', 'denial']);
});

test("an earlier turn's refusal is not told again", () => {
  expect(refuse(codex.translator(), 'journal', Date.now() - 1000)).toEqual([]);
});
