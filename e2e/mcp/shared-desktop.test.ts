import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { entryPath } from '@terminator-kit/core';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectClient, eventually, startHttpAgent } from '../support/index.ts';

let agent;
const clients = [];
async function connect(options = {}) {
  clients.push(await connectClient(new StreamableHTTPClientTransport(new URL(`${agent.url}/mcp`), options)));
  return clients.at(-1);
}

beforeAll(async () => {
  agent = await startHttpAgent({ env: { MCP_MAX_CONCURRENT: '2' } });
  await (await connect()).call('open_application', { app_name: 'galculator' });
});
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await agent.stop();
});

test('the input of two sequences that run at once is not mixed', async () => {
  const [one, other] = [await connect(), await connect()];
  const type = (client, ...texts) =>
    client.call('execute_sequence', {
      steps: texts.map((text_to_type) => ({
        tool_name: 'type_into_element',
        arguments: { process: 'galculator', text_to_type },
      })),
    });
  await Promise.all([type(one, '11', '2', '12'), type(other, '88', '9', '89')]);
  const { ui_tree } = await one.call('get_window_tree', { process: 'galculator' });
  expect(ui_tree).toMatch(/\[Text\] (1121288989|8898911212)\b/);
});

test('a call that gives up waiting for its turn sends nothing, and holds up no later one', async () => {
  const [holder, patient] = [await connect(), await connect()];
  const impatient = await connect();
  const press = (key) => ({ tool_name: 'press_key', arguments: { process: 'galculator', key } });
  const wait = {
    tool_name: 'run_command',
    arguments: { run: 'touch held; until [ -e go ]; do sleep 0.05; done' },
  };
  const holding = holder.call('execute_sequence', { steps: [press('{Escape}'), press('5'), wait] });
  await eventually(() => existsSync(join(agent.home.path, 'held')));
  const pressing = impatient.client.callTool(
    { name: 'press_key', arguments: press('6').arguments },
    undefined,
    { timeout: 500 },
  );
  await expect(pressing).rejects.toThrow('timed out');
  await eventually(async () => (await agent.status()).activeRequests === 1);
  writeFileSync(join(agent.home.path, 'go'), '');
  await holding;
  await patient.call('press_key', press('7').arguments);
  expect((await patient.call('get_window_tree', { process: 'galculator' })).ui_tree).toMatch(/\[Text\] 57\b/);
});

test("a sequence's own child acts within its turn, and a stranger only after it", async () => {
  const client = await connect();
  const press = (key) => ({ process: 'galculator', key });
  const exec = (key) =>
    `"${process.execPath}" "${entryPath('terminator')}" mcp exec press_key '${JSON.stringify(press(key))}'`;
  const command = (run) => ({ tool_name: 'run_command', arguments: { run, timeout_ms: 60_000 } });
  const stranger = `env -u TERMINATOR_INPUT_TURNS ${exec('4')} >stranger.log 2>&1 &`;
  const waitsForTurn = 'until ls /tmp/.terminator-input-*-_${DISPLAY#:}.wanted; do sleep 0.05; done';
  await client.call('execute_sequence', {
    steps: [
      { tool_name: 'press_key', arguments: press('{Escape}1') },
      command(`${stranger}\n${waitsForTurn}`),
      command(exec('2')),
      { tool_name: 'press_key', arguments: press('3') },
    ],
  });
  await client.call('wait_for_element', {
    process: 'galculator',
    selector: 'name:"1234"',
    timeout_ms: 30_000,
  });
});

test('with a session that began on another server, selectors work and an index asks for affinity', async () => {
  const client = await connect({ sessionId: 'from-another-server' });
  expect((await client.call('get_window_tree', { process: 'galculator' })).ui_tree).toContain('#1 ');
  const { isError, json } = await client.attempt('click_element', { index: 1 });
  expect([isError, json.hint]).toEqual([true, expect.stringContaining('session affinity')]);
});
