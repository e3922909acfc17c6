import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { open, quietHome } from '../desktop/testing/applications.ts';
import { startMcp } from '../support/index.ts';

test("text for a GTK 3 cell goes to the cell's editor, and nowhere if it has none", async () => {
  const home = quietHome();
  const log = join(home.path, 'log');
  const mcp = await startMcp({ env: home.env });
  try {
    const app = await open(
      mcp,
      '/usr/bin/python3',
      fileURLToPath(new URL('fixtures/owners.py', import.meta.url)),
      log,
    );
    await app.call('type_into_element', 'cell:B1', { text_to_type: 'Shop{Enter}' });
    await app.call('write_table', undefined, { at: 'B2', rows: [['Ada'], ['007']] });
    expect((await app.refused('type_into_element', 'cell:A2', { text_to_type: 'x' })).message).toContain(
      'no editor',
    );
    expect(readFileSync(log, 'utf8')).toBe("Sweep is Shop's\nCook is Ada's\nShop is 007's\n");
  } finally {
    await mcp.close();
  }
});
