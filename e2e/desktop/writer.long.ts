import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Mcp, startMcp } from '../support/index.ts';
import { open, quietHome } from './testing/applications.ts';

const home = quietHome();
let mcp: Mcp;
beforeAll(async () => {
  mcp = await startMcp({ env: home.env });
});
afterAll(() => mcp.close());

test('typing into one paragraph of LibreOffice Writer leaves the others', async () => {
  const file = join(home.path, 'three.txt');
  writeFileSync(file, 'First one.\nSecond one.\nThird one.\n');
  const app = await open(mcp, 'soffice', '--writer', '--norestore', '--nologo', file);
  const paragraphs = 'role:Window && name:three.txt >> role:Document >> role:Text';
  await app.call('type_into_element', `${paragraphs} >> nth:1`, { text_to_type: 'New.', timeout_ms: 30_000 });
  const { elements } = await app.call('find_elements', paragraphs);
  expect(elements.map(({ text }) => text).filter(Boolean)).toEqual(['First one.', 'New.', 'Third one.']);
});
