import { tmpdir } from 'node:os';
import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { callOf, closeAll, startHttp } from '../testing/http-server.ts';
import { jsonOf, until } from '../testing/sample-service.ts';

afterEach(closeAll);

test('each session has its own state, which ends with it', async () => {
  const { connect, seen } = await startHttp();
  const [first, second] = [await connect(), await connect()];
  await first.call('count');
  expect([jsonOf(await first.call('count')).count, jsonOf(await second.call('count')).count]).toEqual([2, 1]);
  await first.transport.terminateSession();
  expect(seen.closed.filter((scope) => scope === 'connection')).toHaveLength(1);
});

test('an idle session expires, and then gets 404 and runs nothing', async () => {
  const { post, seen } = await startHttp({ env: { MCP_SESSION_IDLE_MS: '20' } });
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 't', version: '1' } };
  const started = await post({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
  const headers = { 'mcp-session-id': started.headers['mcp-session-id'] };
  // Each look renews the session, so they are further apart than its lifetime.
  await until(() => sleep(60).then(async () => (await post(callOf('count'), headers)).status === 404));
  expect([(await post(callOf('echo'), headers)).status, seen.runs]).toEqual([404, 0]);
});

test("one server serves another's session, as behind a balancer", async () => {
  const [first, second] = [await startHttp(), await startHttp()];
  const { sessionId } = (await first.connect()).transport;
  expect((await second.post(callOf('echo'), { 'mcp-session-id': sessionId })).status).toBe(200);
  expect(second.seen.runs).toBe(1);
});

test('an unknown session is served statelessly, and what needs a session says so', async () => {
  const { post } = await startHttp();
  const headers = { 'mcp-session-id': 'of another server', 'x-workflow-dir': tmpdir() };
  const call = async (...args) => jsonOf((await post(callOf(...args), headers)).json.result);
  expect(await call('count')).toMatchObject({ count: 1, directory: tmpdir() });
  expect((await call('count')).count).toBe(1);
  expect((await call('fail', { code: 'StaleIndex' })).hint).toContain('affinity');
  expect((await call('ask')).hint).toContain('affinity');
  expect((await call('get_next_page', { cursor: 'theirs.2' })).hint).toContain('affinity');
  expect((await post({ jsonrpc: '2.0', id: 0, result: {} }, headers)).json.error.message).toContain(
    'affinity',
  );
});

test('/events carries unnamed events with the request id, and drops a reader that stops reading', async () => {
  const { server, post } = await startHttp();
  const open = async () => (await once(get(`${server.url}/events`, { agent: false }), 'response'))[0];
  const [reader, stalled] = [await open(), await open()];
  let text = '';
  reader.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  reader.on('error', () => undefined);
  await post(callOf('steps', { count: 400, padding: 60_000 }), { 'x-request-id': 'r-1' });
  await until(() => text.slice(-300).includes('"phase":"end"') && text.endsWith('\n\n'));
  const events = text
    .split('\n\n')
    .slice(1, -1)
    .map((block) => JSON.parse(block.replace(/^data: /, '')));
  expect(events).toHaveLength(802);
  expect(events[0]).toEqual({
    type: 'sequence',
    phase: 'start',
    steps: 400,
    request_id: 'r-1',
    timestamp: expect.any(String),
  });
  await expect(stalled.toArray()).rejects.toThrow('aborted');
});

test.each([
  [async () => ({ status: 'ready' }), 200],
  [async () => ({ status: 'degraded' }), 206],
  [() => Promise.reject(new Error('no display')), 503],
])('/ready follows the probe (%#)', async (probe, status) => {
  const { send } = await startHttp({ service: { probe } });
  expect((await send('GET', '/ready')).status).toBe(status);
});

test("a service's caveat joins the warnings of a result and of a failure", async () => {
  const { post } = await startHttp({ service: { caveat: () => 'Hidden' } });
  const warningsOf = async (...call) => jsonOf((await post(callOf(...call))).json.result).warnings;
  expect(await warningsOf('count', { unknown: 1 })).toEqual([expect.stringContaining('unknown'), 'Hidden']);
  expect(await warningsOf('fail', { code: 'WindowNotFound' })).toEqual(['Hidden']);
});
