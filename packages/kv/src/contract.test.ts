import { Progress } from '@terminator-kit/core';
import fc from 'fast-check';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { createClient } from './index.ts';
import { listen, serveOverHttp, startRedis } from './testing/servers.ts';

const folder = mkdtempSync(join(tmpdir(), 'kv-'));
const clients = {};
let redis, http;
let keys = 0;
const newKey = () => `key ${++keys}`;

beforeAll(async () => {
  redis = await startRedis('pass-w0rd');
  http = await serveOverHttp(createClient({ backend: 'memory' }), 't0ken');
  clients.memory = createClient({ url: 'memory://' });
  clients.file = createClient({ url: `file://${folder}/store.json` });
  clients.redis = createClient({ url: redis.url });
  clients.http = createClient({ url: http.url, token: 't0ken' });
});

afterAll(async () => {
  for (const client of Object.values(clients)) await client.disconnect();
  await redis?.close();
  await http?.close();
  rmSync(folder, { recursive: true });
});

describe.each(['memory', 'file', 'redis', 'http'])('%s', (name) => {
  let kv, key;
  beforeEach(() => void ([kv, key] = [clients[name], newKey()]));

  test('stores strings as they are', async () => {
    expect(await kv.get(key)).toBeNull();
    for (const value of ['', 'é 😀\r\n\0"', '007', 1.5]) {
      expect(await kv.set(key, value)).toBe('OK');
      expect(await kv.get(key)).toBe(String(value));
    }
    expect([await kv.del(key), await kv.del(key), await kv.get(key)]).toEqual([1, 0, null]);
  });

  test('nx has one winner, and xx needs the key', async () => {
    expect(await kv.set(key, 'x', { xx: true })).toBeNull();
    const tries = await Promise.all(['a', 'b', 'c'].map((who) => kv.set(key, who, { nx: true, ex: 600 })));
    expect([...tries, await kv.get(key)]).toEqual(['OK', null, null, 'a']);
    expect(await kv.set(key, 'x', { xx: true })).toBe('OK');
  });

  test('keys expire', async () => {
    expect(await kv.expire(key, 600)).toBe(0);
    await kv.set(key, 'x', { ex: 0.01 });
    await Progress.run({ timeoutMs: 30_000 }, (wait) => wait.poll(5, async () => !(await kv.get(key))));
    await kv.rpush(key, 'a', 'b');
    expect([await kv.expire(key, 600), await kv.lpop(key)]).toEqual([1, 'a']);
    expect([await kv.expire(key, 0), await kv.lpop(key)]).toEqual([1, null]);
  });

  test('counts whole numbers only', async () => {
    expect([await kv.incr(key), await kv.incr(key), await kv.get(key)]).toEqual([1, 2, '2']);
    await kv.set(key, '12 boxes');
    await expect(kv.incr(key)).rejects.toThrow('not an integer');
    expect(await kv.get(key)).toBe('12 boxes');
  });

  test('lists keep the order of the calls, and end with their last element', async () => {
    const lengths = await Promise.all([kv.lpush(key, 'b', ''), kv.rpush(key, 'c', 4)]);
    const taken = await Promise.all([kv.lpop(key), kv.rpop(key), kv.lpop(key), kv.lpop(key), kv.rpop(key)]);
    expect([lengths, taken, await kv.del(key)]).toEqual([[2, 4], ['', '4', 'b', 'c', null], 0]);
  });

  test('hashes', async () => {
    expect(await kv.hgetall(key)).toEqual({});
    expect([await kv.hset(key, 'a', 1), await kv.hset(key, { a: 2, b: '' })]).toEqual([1, 1]);
    expect([await kv.hincrby(key, 'a', -5), await kv.hget(key, 'b'), await kv.hget(key, 'c')]).toEqual([
      -3,
      '',
      null,
    ]);
    expect(await kv.hgetall(key)).toEqual({ a: '-3', b: '' });
  });

  test.each(['__proto__', 'constructor'])('%s is a name like any other', async (odd) => {
    expect([await kv.get(odd), await kv.hget(odd, odd), await kv.hset(odd, odd, 'x')]).toEqual([
      null,
      null,
      1,
    ]);
    expect(Object.entries(await kv.hgetall(odd))).toEqual([[odd, 'x']]);
  });

  test('another kind of value is WRONGTYPE, and null to get', async () => {
    await kv.rpush(key, 'a');
    await expect(kv.hset(key, 'a', 1)).rejects.toThrow('WRONGTYPE');
    await expect(kv.incr(key)).rejects.toThrow('WRONGTYPE');
    expect([await kv.get(key), await kv.lpop(key)]).toEqual([null, 'a']);
  });

  test('refuses what it would lose, and works after disconnect', async () => {
    await expect(kv.set(key, { a: 1 })).rejects.toThrow('JSON.stringify');
    await expect(kv.hset(key, { a: 1, b: undefined })).rejects.toThrow(`"b" of "${key}"`);
    await expect(kv.set(key, 'x', { NX: true })).rejects.toThrow('no option "NX"');
    await expect(kv.set(key, 'x', { ex: NaN })).rejects.toThrow('number of seconds');
    void kv.incr(key);
    await kv.disconnect();
    expect(await kv.get(key)).toBe('1');
  });
});

test('random histories give what Redis gives', async () => {
  const value = fc.constantFrom('', '0', '-0', '7', '-3', '07', '1.5', ' 1', 'x', 12);
  const field = fc.constantFrom('f', 'toString');
  const call = fc.oneof(
    fc.tuple(fc.constantFrom('get', 'del', 'incr', 'lpop', 'rpop', 'hgetall')),
    fc.tuple(fc.constant('set'), value, fc.constantFrom({}, { nx: true }, { xx: true }, { ex: 600 })),
    fc.tuple(fc.constant('expire'), fc.constantFrom(-1, 0, 600)),
    fc.tuple(fc.constantFrom('lpush', 'rpush'), value, value),
    fc.tuple(fc.constant('hset'), fc.dictionary(field, value)),
    fc.tuple(fc.constant('hget'), field),
    fc.tuple(fc.constant('hincrby'), field, fc.integer()),
  );
  const property = fc.asyncProperty(fc.array(call, { minLength: 10 }), async (calls) => {
    const key = newKey();
    const kind = ({ message }) => /WRONGTYPE|not an integer/.exec(message)[0];
    const outcomes = (kv) => Promise.all(calls.map(([name, ...args]) => kv[name](key, ...args).catch(kind)));
    expect(await outcomes(clients.memory)).toEqual(await outcomes(clients.redis));
  });
  await fc.assert(property, { seed: 24, numRuns: 60 });
});

describe("a server's failure", () => {
  const failureOf = (config) => createClient(config).set('k', 'v').then(String, inspect);

  test('of Redis names the cause and no password', async () => {
    const wrong = await failureOf({ url: redis.url.replace('pass-w0rd', 'wr0ng-one') });
    expect(wrong).toMatch(/Redis at 127.0.0.1:\d+: WRONGPASS/);
    expect(wrong).not.toContain('wr0ng-one');
    expect(await failureOf({ url: `${redis.url}/99` })).toContain('DB index is out of range');
    expect(await clients.redis.get('k')).toBeNull();
  });

  test.each([
    [200, '{"error":"no such token: s3cret-token"}', 'answered 200: no such token: ***'],
    [200, '<html>Sign in</html>', 'answered 200, with no result'],
    [307, '', 'answered 307, with no result'],
  ])('over HTTP: %i %s', async (status, body, message) => {
    let requests = 0;
    const server = await listen((_request, response) => {
      requests++;
      response.writeHead(status, { location: '/elsewhere' }).end(body);
    });
    const failure = await failureOf({ url: server.url, token: 's3cret-token' });
    await server.close();
    expect([failure, requests]).toEqual([expect.stringContaining(message), 1]);
  });
});
