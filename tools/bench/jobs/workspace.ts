import { type Row, sideBySide, timed } from '../rows.ts';
import { inProject } from './project.ts';

const ROUNDS = 11;
const FILES = 10_000;
const MOST_MS = 1000;

/** What a workspace adds to a run: reading the edits, the checkout, and its removal. */
export function benchmarkWorkspace(): Promise<Row[]> {
  return inProject(async (project) => {
    const path = project.workflow('checkout', [
      'uses: actions/checkout@v4',
      'run: grep -q edited src/0/0.ts',
    ]);
    project.addFiles(FILES);
    project.write('src/0/0.ts', 'edited');
    const ms = await sideBySide(ROUNDS, {
      hosted: () => timed(() => project.ours(path, 2)),
      inPlace: () => timed(() => project.ours(path, 2, '--in-place')),
    });
    return [
      {
        work: `A job that checks out ${FILES.toLocaleString('en')} files`,
        ours: ms.hosted,
        peer: ms.inPlace,
        peerName: 'with --in-place',
        unit: 'ms',
        target: `${MOST_MS} ms more at most`,
        met: ms.hosted - ms.inPlace <= MOST_MS,
      },
    ];
  });
}
