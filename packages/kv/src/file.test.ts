import { entryPath } from '@terminator-kit/core';
import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { createClient } from './index.ts';

const UPSTREAM = fs.readFileSync(new URL('fixtures/terminator-0.24.json', import.meta.url), 'utf8');
let folder, path, kv;

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'kv ü#'));
  path = join(folder, 'store.json');
  kv = createClient({ url: pathToFileURL(path).href });
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

async function script(code, env = {}) {
  const source = `import { kv } from ${JSON.stringify(pathToFileURL(entryPath('kv')))}; ${code}`;
  const options = { cwd: folder, env: { PATH: process.env.PATH, ...env } };
  return (await promisify(execFile)(process.execPath, ['--input-type=module', '-e', source], options)).stdout;
}

test.each([
  ['as written', UPSTREAM],
  ['saved by Notepad', `\ufeff${UPSTREAM.replaceAll('\n', '\r\n')}`],
])("Terminator's file opens %s, and keeps its format", async (_how, text) => {
  fs.writeFileSync(path, text);
  expect(await Promise.all([kv.get('lock:old'), kv.hget('invoice:7', 'amount'), kv.incr('count')])).toEqual([
    null,
    '100.5',
    42,
  ]);
  const { 'lock:old': _expired, ...data } = JSON.parse(UPSTREAM).data;
  expect(JSON.parse(fs.readFileSync(path, 'utf8'))).toEqual({
    data: { ...data, count: '42' },
    expiry: { 'lock:long': 32503680000000 },
  });
});

test("Terminator's abandoned lock is taken over", async () => {
  fs.writeFileSync(`${path}.lock`, '1700000000000');
  fs.utimesSync(`${path}.lock`, 1700000000, 1700000000);
  expect(await kv.incr('n')).toBe(1);
  expect(fs.readdirSync(folder)).toEqual(['store.json']);
});

test.each([
  ['', 'it is empty'],
  [UPSTREAM.slice(0, 60), 'it is not JSON'],
  ['[]', 'it is not a JSON object'],
  ['{"name": "a package"}', 'it has no "data"'],
  ['{"data": {"a": [null]}}', '"a" is not a string'],
  ['{"data": {"a": "b"}, "expiry": {"a": "soon"}}', 'the expiry of "a"'],
])('a damaged file is an error, and is left alone: %j', async (text, reason) => {
  fs.writeFileSync(path, text);
  await expect(kv.get('a')).rejects.toThrow(`${path} is damaged: ${reason}`);
  await expect(kv.set('a', 1)).rejects.toThrow(reason);
  expect([fs.readFileSync(path, 'utf8'), fs.readdirSync(folder)]).toEqual([text, ['store.json']]);
});

test('processes lose no update, also through a link', async () => {
  fs.symlinkSync('store.json', join(folder, 'link.json'));
  const count = 'for (let i = 0; i < 15; i++) console.log(await kv.incr("n"));';
  const outputs = await Promise.all(
    ['store', 'link', 'store'].map((name) => script(count, { KV_URL: `file://./${name}.json` })),
  );
  expect([new Set(outputs.join('').trim().split('\n')).size, await kv.get('n')]).toEqual([45, '45']);
});

test('with no server named, a token changes nothing, and only a write makes the file', async () => {
  await script('await kv.get("a");', { ORG_TOKEN: 'token' });
  await script('await kv.set("a", 1);', { NODE_ENV: 'test' });
  expect(fs.readdirSync(folder)).toEqual([]);
  await script('await kv.set("a", 1);', { ORG_TOKEN: 'token' });
  expect(fs.statSync(join(folder, 'terminator-kv.json')).mode & 0o777).toBe(0o600);
});

test.each([
  [{ url: 'postgres://me:secret@host' }, /^The url of a store must begin with file:[^@]*$/],
  [{ backend: 'sqlite' }, /none of file, memory/],
  [{ backend: 'http' }, /needs a url/],
])('%j is refused', (config, message) => expect(() => createClient(config)).toThrow(message));
