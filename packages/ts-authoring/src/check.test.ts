import { join } from 'node:path';
import { project, UPSTREAM_CONFIG } from './testing/projects.ts';

test("a project of Terminator's is checked against our declarations, with no compiler installed", async () => {
  const { folder, typecheck } = project({
    'package.json': { dependencies: { '@mediar-ai/workflow': 'latest', zod: '^3', typescript: '^5' } },
    'tsconfig.json': UPSTREAM_CONFIG,
    'node_modules/@types/node/package.json': {},
    'node_modules/@types/node/index.d.ts': 'declare const __dirname: string;',
    'src/terminator.ts': `import { createWorkflow } from '@mediar-ai/workflow';
      import { z } from 'zod';
      import { step } from '@/step';
      export default createWorkflow({ name: __dirname, input: z.object({}), steps: [step] });`,
    'src/step.ts': [
      "import { createStep } from '@mediar-ai/workflow';",
      "import { kv } from '@mediar-ai/kv';",
      "import type { Element } from '@mediar-ai/terminator';",
      "export const step = createStep({ id: 'a', name: 'A', async execute({ desktop }) {",
      "  const found: Element = await desktop.locator('role:Button').first(1);",
      "  await kv.set('found', found);",
      '} });',
    ].join('\r\n'),
  });
  const reply = await typecheck();
  expect(reply).toMatchObject({
    success: false,
    error_count: 1,
    errors: [{ file: join(folder, 'src/step.ts'), line: 6, column: 25, code: 'TS2345' }],
  });
  expect(reply.errors[0].context).toMatch(
    /^ {5}3 \| import type.*\n.*\n.*\n> {4}6 \| {3}await kv.*\n {5}7 \| \} \}\);$/,
  );
});

test('a folder that does not use TypeScript is not checked before a run', async () => {
  expect(await project({ 'terminator.ts': 'const n: number = "";' }).beforeRun()).toBe('');
});
