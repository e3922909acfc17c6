import { STRICT_OPTIONS } from './compiler-config.ts';

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

const INPUT = `import { z } from 'terminator-kit/workflow';

export const input = z.object({
  name: z.string().default('world'),
});

export type Input = z.infer<typeof input>;
`;

const WORKFLOW = `import { createWorkflow } from 'terminator-kit/workflow';
import { input } from './input';
import { stepOne } from './steps/01-step-one';
import { stepTwo } from './steps/02-step-two';

export default createWorkflow({
  input,
  // Once enabled, \`terminator mcp run . --schedule\` follows it.
  trigger: { type: 'cron', schedule: '0 9 * * 1-5', enabled: false },
})
  .step(stepOne)
  .step(stepTwo)
  .onSuccess(({ context }) => ({ message: context.state.greeting }))
  .build();
`;

const STEP_ONE = `import { createStep } from 'terminator-kit/workflow';
import type { Input } from '../input';

export const stepOne = createStep<Input, void, {}, { greeting: string }>({
  id: 'step_one',
  name: 'Write a greeting',
  execute: async ({ input }) => {
    // To drive an application, take \`desktop\` beside \`input\`. \`terminator inspect APP\` lists its selectors.
    //   const editor = desktop.openApplication('notepad');
    //   const page = await editor.locator('role:Edit').first(5000);
    //   page.typeText('Hello');
    return { state: { greeting: \`Hello, \${input.name}\` } };
  },
});
`;

const STEP_TWO = `import { createStep } from 'terminator-kit/workflow';
import type { Input } from '../input';

export const stepTwo = createStep<Input, { length: number }, { greeting: string }>({
  id: 'step_two',
  name: 'Measure it',
  execute: async ({ context, logger }) => {
    logger.info(context.state.greeting);
    return { data: { length: context.state.greeting.length } };
  },
  expect: ({ result }) => ({ success: result.length > 0, message: 'The greeting is empty' }),
});
`;

const readme = (name: string): string => `# ${name}

A desktop workflow. \`src/terminator.ts\` lists its steps, and \`src/input.ts\` its inputs.

\`\`\`sh
terminator mcp run .                               # checks the types, then runs it
terminator mcp run . --inputs '{"name": "Ada"}'
terminator mcp run . --start-from-step step_two    # resumes with the saved state
npm run build                                      # only checks the types
\`\`\`

The \`terminator\` command supplies \`terminator-kit/workflow\`, \`terminator-kit/kv\` and \`zod\`. Their declarations
are copied to \`.terminator/types\` for your editor; \`terminator init --types .\` renews them after an upgrade.
`;

/** A new project's files, by their paths. */
export function projectFiles(name: string, paths: Record<string, string[]>): Record<string, string> {
  return {
    'package.json': json({
      name,
      version: '1.0.0',
      description: 'A desktop workflow',
      private: true,
      type: 'module',
      scripts: { build: 'tsc --noEmit' },
      devDependencies: { '@types/node': '^24.0.0', typescript: '^6.0.3' },
    }),
    'tsconfig.json': json({ compilerOptions: { ...STRICT_OPTIONS, paths }, include: ['src'] }),
    'src/input.ts': INPUT,
    'src/terminator.ts': WORKFLOW,
    'src/steps/01-step-one.ts': STEP_ONE,
    'src/steps/02-step-two.ts': STEP_TWO,
    'README.md': readme(name),
    '.gitignore': 'node_modules/\n.mediar/\nterminator-kv.json*\n',
  };
}
