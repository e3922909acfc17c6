import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Row, sideBySide, timed } from './rows.ts';
import { commandPath, NODE } from './subject.ts';

const ROUNDS = 15;
const STEPS = 20;
const TARGET = 8;

/** A project with a file for each step, as real ones have. */
function writeProject(folder: string): void {
  const names = Array.from({ length: STEPS }, (_, index) => `step${index}`);
  mkdirSync(join(folder, 'src', 'steps'), { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: 'count', type: 'module' }));
  for (const name of names)
    writeFileSync(
      join(folder, 'src', 'steps', `${name}.ts`),
      `import { createStep } from '@mediar-ai/workflow';
      export const ${name} = createStep<unknown, void, { count?: number }>({ id: '${name}', name: '${name}',
        execute: async ({ context }) => ({ state: { count: (context.state.count ?? 0) + 1 } }) });`,
    );
  writeFileSync(
    join(folder, 'src', 'terminator.ts'),
    `import { createWorkflow, z } from '@mediar-ai/workflow';
    ${names.map((name) => `import { ${name} } from './steps/${name}';`).join('\n')}
    export default createWorkflow({ input: z.object({ label: z.string().default('a') }), steps: [${names}] });`,
  );
}

/** The whole command, from its start to its exit. */
export async function benchmarkTypeScript(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-typescript-'));
  const env = { ...process.env, HOME: folder, XDG_DATA_HOME: folder };
  const run = (): void => {
    const args = [commandPath('terminator'), 'mcp', 'run', '.', '--json'];
    const printed = execFileSync(NODE, args, {
      cwd: folder,
      env,
      stdio: 'pipe',
      encoding: 'utf8',
    });
    const { count } = (JSON.parse(printed) as { env: { context: { state: { count: number } } } }).env.context
      .state;
    if (count !== STEPS) throw new Error(`${count} of ${STEPS} steps ran`);
  };
  try {
    writeProject(folder);
    run();
    const { ours, node } = await sideBySide(ROUNDS, {
      ours: () => timed(run),
      node: () => timed(() => spawnSync(NODE, ['-e', '0'], { env })),
    });
    return [
      {
        work: `A TypeScript workflow of ${STEPS} steps`,
        ours,
        peer: node,
        peerName: 'node -e 0',
        unit: 'ms',
        target: `${TARGET}× at most`,
        met: ours <= TARGET * node,
        note: 'the whole command, with a file for each step and the state saved',
      },
    ];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
