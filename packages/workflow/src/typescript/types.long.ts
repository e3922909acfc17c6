import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execute, writeTemporary } from '../testing/sequence.ts';

test('execute_sequence refuses a workflow whose types do not check, unless it is told to skip that', async () => {
  const url = writeTemporary(
    'flow.ts',
    `import { createStep, createWorkflow, z } from 'terminator-kit/workflow';
    const id: number = 'a';
    export default createWorkflow({ input: z.object({}), steps: [createStep({ id: 'a', name: 'A', execute() {} })] });`,
  );
  writeFileSync(join(dirname(url), 'tsconfig.json'), '{}');
  await expect(execute({ url })).rejects.toThrow(/flow\.ts:2:11: TS2322/);
  const nested = { steps: [{ tool_name: 'execute_sequence', arguments: { url } }] };
  expect((await execute(nested)).record.failure.error).toContain('TS2322');
  expect((await execute({ url, skip_type_check: true })).record.status).toBe('success');
  writeFileSync(join(dirname(url), 'tsconfig.json'), '{ "compilerOptions": { "noSuchOption": true } }');
  expect((await execute({ url })).record.warnings).toEqual([expect.stringContaining('runs unchecked')]);
});
