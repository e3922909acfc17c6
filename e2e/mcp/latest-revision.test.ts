import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { entryPath } from '@terminator-kit/core';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHttpAgent, temporaryHome } from '../support/index.ts';

const newClient = () =>
  new Client(
    { name: 'e2e', version: '1' },
    { capabilities: { elicitation: {} }, versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );

test('under MCP 2026-07-28 a sequence asks midway, and no step before the question is repeated', async () => {
  const server = await startHttpAgent();
  const client = newClient();
  try {
    client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { answer: 'Ada' } }));
    await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`)));
    // Here every tool has one more argument, so this list is the longest.
    expect(JSON.stringify((await client.listTools()).tools).length).toBeLessThan(28_000);
    const steps = [
      { tool_name: 'run_command', arguments: { run: 'echo before >> ledger' } },
      { id: 'who', tool_name: 'ask_user', arguments: { question: 'Who?' } },
      { tool_name: 'run_command', arguments: { run: 'echo {{who_result.answer}} >> ledger' } },
    ];
    const { content } = await client.callTool({ name: 'execute_sequence', arguments: { steps } });
    expect(readFileSync(join(server.home.path, 'ledger'), 'utf8')).toBe('before\nAda\n');
    expect(JSON.parse(content.at(-1).text).session_id).toEqual(expect.any(String));
  } finally {
    await client.close();
    await server.stop();
  }
});

test('workflow-mcp speaks MCP 2026-07-28 on stdio', async () => {
  const { path, env } = temporaryHome();
  writeFileSync(join(path, 'greet.workflow.yml'), 'jobs:\n  a:\n    steps:\n      - run: echo hi\n');
  const client = newClient();
  const args = [entryPath('workflow-mcp'), 'mcp-serve'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: path }));
  const { content } = await client
    .callTool({ name: 'list_workflows', arguments: {} })
    .finally(() => client.close());
  expect(content[0].text).toContain('greet.workflow.yml');
});
