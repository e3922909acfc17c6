import { fileURLToPath } from 'node:url';
import { expectLog, newLog } from '../applications/testing/logs.ts';
import { open, quietHome } from '../desktop/testing/applications.ts';
import { startMcp } from '../support/index.ts';

const SCRIPT = fileURLToPath(new URL('fixtures/suggestions.py', import.meta.url));
const PATIENT = { timeout_ms: 15_000 };

test.each(['gtk', 'qt'])(
  'completions and a tooltip are closed, and their dialog is not, on %s',
  async (toolkit) => {
    const mcp = await startMcp({ env: quietHome().env });
    try {
      const log = newLog();
      const app = await open(mcp, '/usr/bin/python3', SCRIPT, toolkit, log);
      const suggest = async (text_to_type: string) => {
        await app.call('type_into_element', 'name:Town', { text_to_type });
        await app.call('wait_for_element', 'ocr:Berwick', PATIENT);
      };
      await suggest('Be');
      await app.call('click_element', 'name:Near', PATIENT);
      await suggest('Ber');
      await app.call('click_element', 'name:Far', PATIENT);
      await suggest('B');
      await app.call('type_into_element', 'name:Street', { text_to_type: 'Mill', ...PATIENT });
      await app.call('click_element', 'name:Hint', { click_type: 'hover' });
      await app.call('wait_for_element', 'ocr:written', PATIENT);
      await app.call('click_element', 'ocr:Near', PATIENT);
      // A completion that is meant can still be taken.
      await suggest('Ber');
      await app.call('click_element', 'ocr:Berlin', PATIENT);
      await app.call('click_element', 'name:Far', PATIENT);
      await expectLog(log, ['Near|Be|', 'Far|Ber|', 'Near|B|Mill', 'Far|Berlin|Mill']);
    } finally {
      await mcp.close();
    }
  },
  300_000,
);
