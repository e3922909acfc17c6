import { join } from 'node:path';
import { ACT_ARGUMENTS } from '../../github-cases/act.ts';
import { type Row, sideBySide, timed } from '../rows.ts';
import { inProject } from './project.ts';

const ROUNDS = 7;
const SOURCE_FILES = 500;
const DEPENDENCY_FILES = 500;
const LEGS = ['unit', 'types', 'lint'];
const CHECKS = 13;

/** act would fetch the real action. Its stand-in loads far less, which favours act. */
const ACT_WITH_CACHE = [
  ...ACT_ARGUMENTS.filter((flag) => flag !== '--no-cache-server'),
  '--cache-server-addr=127.0.0.1',
  `--local-repository=actions/cache@v4=${join(import.meta.dirname, 'fixtures/cache-action')}`,
];

/** Two steps. The second hands on what the first found. */
const check = (_: unknown, index: number): string[] => [
  `{ id: check${index}, run: 'echo "sum=$(cat src/${index % 5}/* | cksum)" >> "$GITHUB_OUTPUT"' }`,
  `run: echo "\${{ matrix.leg }} \${{ steps.check${index}.outputs.sum }}" >> results`,
];

const STEPS = [
  'uses: actions/checkout@v4',
  `{ id: cache, uses: actions/cache@v4, with: { path: deps, key: "deps-\${{ hashFiles('lock') }}" } }`,
  `run: test -d deps || { mkdir deps; for n in $(seq ${DEPENDENCY_FILES}); do echo $n > deps/$n.js; done; }`,
  ...Array.from({ length: CHECKS }, check).flat(),
  'run: echo "result=${{ matrix.leg }}-hit-${{ steps.cache.outputs.cache-hit }}-$(cat results deps/* | sha256sum)"',
];

/** What each leg made of the checkout, the restored files and its steps' outputs. */
const resultsIn = (printed: string): string[] =>
  (printed.match(/result=\w+-hit-true-[\da-f]{64}/g) ?? []).toSorted();

/** A CI file with a warm cache. Each side runs with its defaults, so act's legs run side by side and ours in turn. */
export function benchmarkCi(): Promise<Row[]> {
  return inProject(async (project) => {
    const path = project.workflow('ci', STEPS, `strategy: { matrix: { leg: [${LEGS.join(', ')}] } }`);
    project.write('lock', 'version 1\n');
    project.addFiles(SOURCE_FILES);
    const steps = LEGS.length * STEPS.length;
    const act = (): string => project.act(path, steps, ACT_WITH_CACHE);
    // These fill the caches. Saving ours is one more step.
    project.ours(path, steps + 1);
    act();

    const expected = resultsIn(act());
    const checked = (run: () => string) => (): Promise<number> =>
      timed(() => {
        const results = resultsIn(run());
        if (results.length !== LEGS.length || results.join() !== expected.join())
          throw new Error(`The legs gave ${results.join()}, and under act ${expected.join()}`);
      });
    const ms = await sideBySide(ROUNDS, {
      ours: checked(() => project.ours(path, steps)),
      parallel: checked(() => project.ours(path, steps, `--parallel=${LEGS.length}`)),
      act: checked(act),
    });
    return [
      {
        work: `A CI file: checkout, cache, ${LEGS.length} legs of ${STEPS.length} steps`,
        ours: ms.ours,
        peer: ms.act,
        peerName: 'act',
        unit: 'ms',
        target: 'ahead',
        met: ms.ours < ms.act,
        note: `The same digests. With --parallel ${LEGS.length}, ${ms.parallel.toFixed(0)} ms`,
      },
    ];
  });
}
