import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { callOf, closeAll, startHttp } from '../testing/http-server.ts';
import { jsonOf, until } from '../testing/sample-service.ts';

afterEach(closeAll);

test('the limit holds exactly, and probes and stop_execution still get through', async () => {
  const { post, send, seen, active } = await startHttp({ env: { MCP_MAX_CONCURRENT: '3' } });
  const statuses = [];
  const calls = Array.from({ length: 12 }, () =>
    post(callOf('hold')).then(({ status }) => statuses.push(status)),
  );
  await until(() => statuses.length === 9);
  expect(statuses).toEqual(Array(9).fill(503));
  const busy = { status: 503, json: { busy: true, activeRequests: 3, maxConcurrent: 3 } };
  expect(await send('GET', '/status')).toMatchObject(busy);
  expect(await post({ jsonrpc: '2.0', id: 1, method: 'tools/list' })).toMatchObject(busy);
  expect((await send('GET', '/health')).json).toMatchObject({ status: 'healthy', version: '1.2.3' });
  expect((await post(callOf('stop_execution'))).status).toBe(200);
  await Promise.all(calls);
  expect([statuses.slice(9), seen.mostRunning, await active()]).toEqual([[200, 200, 200], 3, 0]);
});

test('a batch cannot smuggle calls past the limit', async () => {
  const { post, seen } = await startHttp();
  expect((await post([callOf('echo'), callOf('echo')])).status).toBe(400);
  const held = post(callOf('hold'));
  await until(() => seen.running === 1);
  expect((await post([callOf('stop_execution'), callOf('echo')])).status).toBe(503);
  await post(callOf('stop_execution'));
  await held;
  expect(seen.runs).toBe(0);
});

describe.each(['http', 'sse'])('over %s', (transport) => {
  test('one call after another is never refused, whatever its outcome', async () => {
    const { connect, seen } = await startHttp();
    const { call } = await connect({ transport });
    for (let round = 0; round < 40; round++) {
      await call('echo', { value: 'x'.repeat(round * 1000) });
      await call('fail', { code: 'Timeout' });
      await expect(call('missing')).rejects.toMatchObject({ code: -32602 });
    }
    expect(seen.runs).toBe(40);
  });

  test('a cancellation and an answer get through at the limit', async () => {
    const { connect, seen, active, post } = await startHttp();
    const { client, call } = await connect({ transport, capabilities: { elicitation: {} } });
    const controller = new AbortController();
    const held = call('hold', {}, { signal: controller.signal }).catch(() => 'rejected');
    await until(() => seen.running === 1);
    expect((await post(callOf('echo'))).status).toBe(503);
    controller.abort();
    await until(async () => (await active()) === 0);
    expect([await held, seen.cancelled]).toEqual(['rejected', 1]);
    client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'accept', content: { answer: 'a' } }));
    expect(jsonOf(await call('ask')).answer).toBe('a');
  });

  test('after a disconnect the slot is freed once the work has stopped', async () => {
    const { connect, seen, active, release } = await startHttp();
    const { client, call } = await connect({ transport });
    const held = call('hold', { linger: true }).catch(() => undefined);
    await until(() => seen.running === 1);
    await client.close();
    await until(() => seen.cancelled === 1);
    expect(await active()).toBe(1);
    release();
    await until(async () => (await active()) === 0);
    await held;
  });
});

test('a timeout or a cancellation is 408, with the slot already free', async () => {
  const { post, seen } = await startHttp({ env: { MCP_DEFAULT_TIMEOUT_MS: '20' } });
  const timedOut = (ms) => ({
    status: 408,
    json: { error: { code: -32001, message: `The request timed out after ${ms} ms` } },
  });
  expect(await post(callOf('hold'))).toMatchObject(timedOut(20));
  expect(await post(callOf('hold'), { 'x-request-timeout-ms': '30' })).toMatchObject(timedOut(30));
  expect((await post(callOf('hold'), { 'x-request-timeout-ms': 'soon' })).status).toBe(400);
  const [call, headers] = [
    callOf('hold'),
    { 'x-request-timeout-ms': '0', 'mcp-session-id': 'from elsewhere' },
  ];
  const held = post(call, headers);
  await until(() => seen.running === 1);
  await post({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: call.id } }, headers);
  expect((await held).status).toBe(408);
});

test('malformed requests hold no slot', async () => {
  const { post, active } = await startHttp();
  const replies = [
    await post('{"secret'),
    await post({ jsonrpc: '2.0', id: {} }),
    await post([]),
    await post(callOf('echo'), { accept: 'text/html' }),
    await post(callOf('echo'), { 'content-type': 'text/plain' }),
    await post({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 7 } }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 400, 406, 415, 200]);
  expect(replies.at(-1).json.error).toBeDefined();
  expect(await active()).toBe(0);
});

test('draining refuses new calls and lets the running one finish', async () => {
  const { post, send, server, seen, release } = await startHttp({ env: { MCP_MAX_CONCURRENT: '2' } });
  const held = post(callOf('hold'));
  await until(() => seen.running === 1);
  const closed = server.close();
  const replies = [await post(callOf('echo')), await send('GET', '/status'), await send('GET', '/ready')];
  expect(replies.map(({ status }) => status)).toEqual([503, 503, 503]);
  release();
  expect(jsonOf((await held).json.result).status).toBe('success');
  await closed;
});

test('a call that outlasts the drain time is cancelled', async () => {
  const { post, server, seen } = await startHttp({ env: { MCP_DRAIN_MS: '20' } });
  const held = post(callOf('hold'));
  await until(() => seen.running === 1);
  await server.close();
  expect((await held).json.error.message).toBe('The server is shutting down');
});
