import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { PassThrough } from 'node:stream';
import { LineTransport } from './line-transport.ts';
import { serveStdio } from './stdio.ts';
import { callOf, closeAll, startHttp } from './testing/http-server.ts';
import { jsonOf, sampleService, until } from './testing/sample-service.ts';

const REVISION = '2026-07-28';
const closers = [];
afterEach(async () => {
  for (const close of closers.splice(0).reverse()) await close();
  await closeAll();
});

async function join(transport, capabilities = {}) {
  const versionNegotiation = { mode: { pin: REVISION } };
  const client = new Client({ name: 'test', version: '1' }, { capabilities, versionNegotiation });
  closers.push(() => client.close());
  await client.connect(transport);
  const call = (name, args = {}, options = {}) => client.callTool({ name, arguments: args }, options);
  return { client, call };
}

const overHttp = ({ server }) => new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`));

const SERVERS = {
  async stdio(capabilities) {
    const sample = sampleService();
    const [input, output] = [new PassThrough(), new PassThrough()];
    const stop = new AbortController();
    const served = serveStdio(sample.service, { input, output, signal: stop.signal });
    const end = () => (stop.abort(), served);
    closers.push(end);
    return {
      ...sample,
      end,
      ...(await join(new LineTransport(output, input, () => undefined), capabilities)),
    };
  },
  async http(capabilities) {
    const started = await startHttp();
    const end = () => started.server.close(AbortSignal.abort());
    return { ...started, end, ...(await join(overHttp(started), capabilities)) };
  },
};

describe.each(['stdio', 'http'])(`MCP ${REVISION} over %s`, (kind) => {
  test('lists and calls tools, and a client that shows no forms is not asked', async () => {
    const { client, call } = await SERVERS[kind]();
    expect(client.getInstructions()).toBe('Be brief.');
    expect((await client.listTools()).tools[0].inputSchema.properties).toEqual({ value: { type: 'string' } });
    expect(jsonOf(await call('ask')).asked).toBe(false);
    await expect(call('ecko')).rejects.toMatchObject({ code: -32602 });
  });

  test('a tool that asks twice runs once, and its progress follows the answers', async () => {
    const { client, call, seen } = await SERVERS[kind]({ elicitation: { form: {} } });
    const forms = [{ action: 'accept', content: { answer: 'Ada' } }, { action: 'decline' }];
    client.setRequestHandler('elicitation/create', () => forms.shift());
    const messages = [];
    const result = await call('interview', {}, { onprogress: ({ message }) => messages.push(message) });
    expect([jsonOf(result).answers, seen.runs]).toEqual([['Ada', null], 1]);
    expect(messages).toEqual(expect.arrayContaining(['before Name?', 'before Town?']));
  });

  test('a cancellation stops a call, also one that has had its answer', async () => {
    const { client, call, seen } = await SERVERS[kind]({ elicitation: {} });
    client.setRequestHandler('elicitation/create', () => ({ action: 'cancel' }));
    for (const [round, args] of [{}, { askFirst: true }].entries()) {
      const controller = new AbortController();
      const held = call('hold', args, { signal: controller.signal }).catch(() => 'rejected');
      await until(() => seen.running === 1);
      controller.abort();
      await until(() => seen.cancelled === round + 1);
      expect(await held).toBe('rejected');
    }
  });

  test('a call that still waits for its answer ends with the server', async () => {
    const { client, call, seen, end } = await SERVERS[kind]({ elicitation: {} });
    const asked = new Promise((resolve) =>
      client.setRequestHandler('elicitation/create', () => new Promise(() => resolve(true))),
    );
    void call('interview').catch(() => undefined);
    await asked;
    await end();
    expect(seen.closed).toEqual(['interview']);
  });
});

test('a waiting call keeps its slot, and an answer is taken once and for its own tool', async () => {
  const { post, seen, active } = await startHttp();
  const send = async (name, more = {}) => {
    const { params, ...message } = callOf(name);
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': REVISION,
      'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
    };
    const headers = { 'mcp-protocol-version': REVISION, 'mcp-method': 'tools/call', 'mcp-name': name };
    const { status, json } = await post({ ...message, params: { ...params, _meta, ...more } }, headers);
    return json.result ?? status;
  };
  const first = await send('ask');
  expect(await send('echo')).toBe(503);
  const { requestState, inputRequests } = await send('ask', { requestState: first.requestState });
  expect(inputRequests).toEqual(first.inputRequests);
  const answer = {
    requestState,
    inputResponses: { question: { action: 'accept', content: { answer: 'b' } } },
  };
  expect(jsonOf(await send('echo', answer)).error_type).toBe('NotFound');
  expect(jsonOf(await send('ask', answer)).answer).toBe('b');
  expect(jsonOf(await send('ask', answer)).error_type).toBe('NotFound');
  expect([seen.runs, await active()]).toEqual([0, 0]);
});

test('over HTTP, state is kept under a session_id, and no client gets that of another', async () => {
  const started = await startHttp({ service: { remembers: true } });
  const { client, call } = await join(overHttp(started));
  expect((await client.listTools()).tools[0].inputSchema.properties).toHaveProperty('session_id');
  const { session_id } = JSON.parse((await call('count')).content[1].text);
  const again = await call('count', { session_id });
  expect([jsonOf(again).count, jsonOf(again).warnings, again.content.length]).toEqual([2, undefined, 1]);
  for (const args of [{}, { session_id: 'ended' }]) {
    const fresh = await call('count', args);
    expect([jsonOf(fresh).count, fresh.content[1].text]).toEqual([1, expect.stringContaining('new session')]);
  }
});

test('a subscription takes no slot', async () => {
  const { client, call, active } = await SERVERS.http();
  await client.listen({ toolsListChanged: true });
  expect([await active(), jsonOf(await call('count')).count]).toEqual([0, 1]);
});
