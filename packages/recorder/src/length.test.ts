import { parseYaml } from '@terminator-kit/core';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { recordForms } from './testing/long-recording.ts';

test('a long recording is saved whole, with an input of its own for each value', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'recording-'));
  const path = join(folder, 'forms.yml');
  try {
    const summary = await recordForms(40, path);
    const names = Array.from({ length: 40 }, (_, at) => `Ada ${at + 1}`);
    expect(summary.steps).toEqual(
      names.flatMap((name) => [`type "${name}" into Edit "Name"`, 'click Button "Send"']),
    );
    const { variables } = parseYaml(readFileSync(path, 'utf8'), path).value;
    expect(Object.values(variables).map((variable) => variable.default)).toEqual(names);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
