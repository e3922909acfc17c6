import { ToolRegistry } from '@terminator-kit/core';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandTools } from './index.ts';
import { callTool } from './testing/call.ts';

const registry = new ToolRegistry(commandTools({}));

test("a script's kv is a file in its folder, whatever its token", async () => {
  const folder = mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'kv '));
  const run = `await kv.incr('n'); await createKVClient(ORG_TOKEN).incr('n');
    return require('@mediar-ai/kv').createClient({ backend: 'file' }).incr('n');`;
  const args = { engine: 'node', run, working_directory: folder, env: { ORG_TOKEN: 'token' } };
  expect((await callTool(registry, 'run_command', args)).data.result).toBe(3);
  expect(JSON.parse(readFileSync(join(folder, 'terminator-kv.json'), 'utf8')).data).toEqual({ n: '3' });
});

test.each(['node', 'quickjs'])('what a %s script emits reaches its caller', async (engine) => {
  const events = [];
  const run = "emit.progress(1, 2, 'half'); createStepEmitter('id', 'Name').data('rows', [1]);";
  await callTool(registry, 'run_command', { engine, run }, { emit: (event) => events.push(event) });
  expect(events).toMatchObject([
    { type: 'workflow.progress', progress: 1, total: 2, message: 'half' },
    { type: 'workflow.data', key: 'id.rows', value: [1] },
  ]);
});

test.each([
  ['node', 2],
  ['quickjs', 1],
])("a %s script's screenshots come with the reply, and only Node's may be files", async (engine, count) => {
  const folder = mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'shots '));
  const data = Buffer.from('89504e470d0a1a0a', 'hex');
  writeFileSync(join(folder, 'shot.png'), data);
  const run = `emit.screenshot('data:image/png;base64,${data.toString('base64')}'); emit.screenshot('shot.png');`;
  const { images } = await callTool(registry, 'run_command', { engine, run, working_directory: folder });
  expect(images).toEqual(Array(count).fill({ mimeType: 'image/png', data }));
});
