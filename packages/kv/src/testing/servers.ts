import { startProcess } from '@terminator-kit/process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import type { KVClient } from '../types.ts';

export async function listen(handler?: RequestListener) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { port, url: `http://127.0.0.1:${port}/api/kv`, close };
}

export async function startRedis(password: string) {
  const free = await listen();
  await free.close();
  const args = ['--port', `${free.port}`, '--bind', '127.0.0.1', '--save', '', '--requirepass', password];
  const redis = await startProcess('redis-server', args, {
    cwd: tmpdir(),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  for await (const line of createInterface({ input: redis.child.stdout! }))
    if (line.includes('Ready to accept'))
      return { url: `redis://:${password}@127.0.0.1:${free.port}`, close: () => redis.end() };
  throw new Error('redis-server did not start');
}

/** Terminator's HTTP protocol, in front of another store. */
export function serveOverHttp(store: KVClient, token: string) {
  return listen(async (request, response) => {
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (request.headers.authorization !== `Bearer ${token}`) return answer(401, { error: 'Unauthorized' });
    const { action, key, value, options, seconds, elements, field, fields, increment } = await json(request);
    const args = {
      set: [value, options],
      expire: [seconds],
      hset: fields ? [fields] : [field, value],
      hget: [field],
      hincrby: [field, increment],
    };
    await store[action](key, ...(args[action] ?? elements ?? [])).then(
      (result) => answer(200, { result }),
      (error) => answer(500, { error: error.message }),
    );
  });
}
