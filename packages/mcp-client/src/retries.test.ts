import { once } from 'node:events';
import { createServer } from 'node:http';
import { splitCommand } from './command-link.ts';
import { retryDelays, sendWithRetries } from './retries.ts';

/** Sends to a server that gives each of `answers` in turn. */
async function sendTo(answers, acts) {
  let received = 0;
  const server = createServer((request, response) => {
    const answer = answers[received++];
    if (answer === 'reset') request.socket.destroy();
    else response.writeHead(answer).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = new URL(`http://127.0.0.1:${server.address().port}/mcp`);
  const outcome = await sendWithRetries(
    url,
    { method: 'POST' },
    { acts, delays: [1, 1, 1], notice() {} },
  ).then(
    ({ status }) => status,
    ({ hint }) => hint ?? 'failed',
  );
  server.close().closeAllConnections();
  return [received, outcome];
}

const mayHaveRun = expect.stringContaining('may have run');

test.each([
  [[503, 401, 503, 200], true, [4, 200]],
  [[503, 503, 503, 503, 200], true, [4, expect.stringContaining('did not run')]],
  [[503, 500, 200], true, [2, mayHaveRun]],
  [[502, 200], true, [1, mayHaveRun]],
  [[504, 200], true, [1, mayHaveRun]],
  [['reset', 200], true, [1, mayHaveRun]],
  [[408, 200], true, [1, 'failed']],
  [[500, 502, 'reset', 200], false, [4, 200]],
  [[403, 200], false, [1, 'failed']],
])('answers %j to a request that acts: %s', async (answers, acts, expected) => {
  expect(await sendTo(answers, acts)).toEqual(expected);
});

test('retries come after 2, 4 and 8 s', () => {
  expect(retryDelays({})).toEqual([2000, 4000, 8000]);
  expect(retryDelays({ MCP_CLIENT_RETRIES: '5' }).slice(2)).toEqual([8000, 8000, 8000]);
  expect(() => retryDelays({ MCP_CLIENT_RETRIES: 'many' })).toThrow('whole number');
});

test('a command splits at spaces, and double quotes group', () => {
  expect(splitCommand(' "C:\\Program Files\\node"  a --b="c d" "" $HOME')).toEqual([
    'C:\\Program Files\\node',
    'a',
    '--b=c d',
    '',
    '$HOME',
  ]);
  expect(() => splitCommand('node "a')).toThrow('not closed');
});
