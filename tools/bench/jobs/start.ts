import { type Row, sideBySide, timed } from '../rows.ts';
import { NODE } from '../subject.ts';
import { inProject } from './project.ts';

const ROUNDS = 11;
const FURTHER_STEPS = 100;
const MOST_TIMES_NODE = 3;
const MOST_TIMES_ACT = 1.5;
const MOST_TIMES_BASH = 1.4;

/** For a Node with nothing loaded, since a larger process takes longer to fork. */
const BARE_STEPS = `for (let step = 0; step < ${FURTHER_STEPS}; step++)
  child_process.execFileSync('bash', ['-c', 'true'], { stdio: 'ignore' })`;

function row(work: string, ours: number, peerName: string, peer: number, most: number, note?: string): Row {
  return {
    work,
    ours,
    peer,
    peerName,
    unit: 'ms',
    target: `${most}× at most`,
    met: ours <= most * peer,
    note,
  };
}

/** A one-step job from the command line, and each step after the first. */
export function benchmarkJobs(): Promise<Row[]> {
  return inProject(async (project) => {
    const one = project.workflow('one', ["run: 'true'"]);
    const many = project.workflow('many', Array(1 + FURTHER_STEPS).fill("run: 'true'"));
    project.commit();
    const ms = await sideBySide(ROUNDS, {
      node: () => timed(() => project.run(NODE, '-e', '0')),
      one: () => timed(() => project.ours(one, 1)),
      many: () => timed(() => project.ours(many, 1 + FURTHER_STEPS)),
      act: () => timed(() => project.act(one, 1)),
      bash: () => timed(() => project.run(NODE, '-e', BARE_STEPS)),
    });
    const actStep = ((await timed(() => project.act(many, 1 + FURTHER_STEPS))) - ms.act) / FURTHER_STEPS;
    const [step, bash] = [(ms.many - ms.one) / FURTHER_STEPS, (ms.bash - ms.node) / FURTHER_STEPS];
    const note = `act takes ${actStep.toFixed(1)} ms`;
    return [
      row('A one-step job from the CLI', ms.one, 'node -e 0', ms.node, MOST_TIMES_NODE),
      row('A one-step job, beside act', ms.one, 'act', ms.act, MOST_TIMES_ACT),
      row('Each further step', step, 'bash -c true, started by Node', bash, MOST_TIMES_BASH, note),
    ];
  });
}
