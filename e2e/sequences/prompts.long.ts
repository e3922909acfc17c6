import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE_BROWSER } from '../browser/site.ts';
import { startMcp, temporaryHome } from '../support/index.ts';

test("a page's own question is answered in a replay, and another is not", async () => {
  const { path, env } = temporaryHome(OFFLINE_BROWSER);
  const page = join(path, 'page.html');
  const ask = (question: string) =>
    writeFileSync(
      page,
      `<title>Asks</title><button onclick="if (confirm('${question}')) this.after('agreed')">Send</button>`,
    );
  const mcp = await startMcp({ env });
  try {
    ask('Send this order?');
    await mcp.call('navigate_browser', { url: page });
    for (const name of ['Send', 'OK'])
      await mcp.call('click_element', { selector: `role:Button && name:"${name}"`, timeout_ms: 15_000 });
    await mcp.call('wait_for_element', { selector: 'name:agreed', timeout_ms: 15_000 });
    await mcp.call('save_sequence', { path: 'send.yml' });
    const replay = async () => (await mcp.attempt('execute_sequence', { url: join(path, 'send.yml') })).json;
    expect((await replay()).failure).toBeUndefined();

    ask('Charge the card twice?');
    expect((await replay()).failure).toMatchObject({
      step_id: 'click_send',
      error: expect.stringMatching(/not expected here: .*Charge the card twice/),
    });
    expect((await mcp.call('validate_element', { selector: 'role:Button && name:"OK"' })).exists).toBe(true);
  } finally {
    await mcp.close();
  }
}, 300_000);
