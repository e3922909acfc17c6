import fc from 'fast-check';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runBin, temporaryHome } from '../support/index.ts';

const PEOPLE = fileURLToPath(new URL('fixtures/rows.py', import.meta.url));

test('in a real application, any name in a selector finds its own row', async () => {
  const unit = fc.constantFrom(...'"\'\\(),|&>!#:{}$é', ' || name:Keep', '>>', '&&', '{{x}}');
  const names = fc
    .sample(fc.string({ unit, minLength: 1 }), { seed: 5, numRuns: 12 })
    .map((text, at) => `p${at}_${text}`);
  const remove = (_, at) => ({
    tool_name: 'invoke_element',
    arguments: { selector: `role:Button && rightof:name:\${{ names[${at}] }}`, timeout_ms: 20_000 },
  });
  const open = {
    tool_name: 'open_application',
    arguments: {
      app_name: '/usr/bin/python3',
      arguments: [PEOPLE, 'Keep', ...names.map((_, at) => `\${{ names[${at}] }}`)],
    },
  };
  const { path, env } = temporaryHome();
  writeFileSync(
    join(path, 'flow.json'),
    JSON.stringify({ inputs: { names }, steps: [open, ...names.map(remove)] }),
  );
  const { code, stdout } = await runBin('terminator', ['mcp', 'run', 'flow.json'], {
    env: { ...env, TERMINATOR_HEADLESS: 'true' },
  });
  expect([code, stdout]).toEqual([0, expect.stringContaining('SUCCESS')]);
  expect(readFileSync(join(path, 'deleted'), 'utf8')).toBe(`${names.join('\n')}\n`);
}, 180_000);
