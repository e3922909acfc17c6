import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { connectRemote } from './connection.ts';

test('a call refused for an ended session is sent once more, in a new one', async () => {
  let sessions = 0;
  const ranIn = [];
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = await json(request);
    const session = method === 'initialize' ? String(++sessions) : request.headers['mcp-session-id'];
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/call' && session === '1') return response.writeHead(404).end();
    if (method === 'tools/call') ranIn.push(session);
    const result =
      method === 'initialize'
        ? { ...params, capabilities: { tools: {} }, serverInfo: params.clientInfo }
        : { content: [{ type: 'text', text: 'done' }] };
    response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': session });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const remote = connectRemote({ url: `127.0.0.1:${server.address().port}`, retry: false });
  try {
    const { data } = await remote.call('delay', {}, { signal: new AbortController().signal });
    expect([data, ranIn]).toEqual(['done', ['2']]);
  } finally {
    await remote.close();
    server.close().closeAllConnections();
  }
});
