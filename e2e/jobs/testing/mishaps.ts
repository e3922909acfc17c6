import { runBin } from '../../support/index.ts';
import { project } from './project.ts';

const note = (name: string) => `echo ${name} >> "$MARKS/ran"`;
const workflow = JSON.stringify({
  worktree: true,
  pre: [{ run: note('pre') }],
  post: [{ run: 'seq 50000' }, { run: note('post') }],
  jobs: {
    edit: {
      steps: [
        {
          run: `test "\${{ vars.WHO }}" = me; echo "edit$WORKFLOW_ACTIVE_REPAIR_ID" > work.txt; git add -A
            git -c user.name=A -c user.email=a@example.com commit -qm Work --allow-empty`,
        },
      ],
    },
    check: { needs: 'edit', steps: [{ run: 'grep edit1 work.txt', 'restart-from': 'edit' }] },
  },
});

async function runInto(mishap: string, write: number) {
  const p = project({ 'w.yml': workflow });
  const preload = new URL('../fixtures/mishap.mjs', import.meta.url);
  const env = { ...p.env, NODE_OPTIONS: `--import=${preload}`, MISHAP: mishap, MISHAP_AT: String(write) };
  const args = ['run-workflow', 'w.yml', '--name', 'r', '--var', 'WHO=me'];
  return { p, ...(await runBin('workflow-mcp', args, { env, cwd: p.cwd })) };
}

/** How many writes a whole run makes. */
export async function countWrites(): Promise<number> {
  const { p, code } = await runInto('none', 0);
  expect(code).toBe(0);
  return Number(p.mark('writes'));
}

/** Has a run with a repair meet the mishap at one of its writes, and sees it through to a pass. */
export async function survive(mishap: 'kill' | 'full disk', write: number) {
  const { p, code, stdout, stderr } = await runInto(mishap, write);
  const ran = () => p.mark('ran').split('\n').filter(Boolean);
  try {
    if (mishap === 'full disk') {
      if (stdout.includes('▸ pre')) expect(ran().at(-1)).toBe('post');
      if (code !== 0) expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('ENOSPC')]);
      expect(p.directoryOf('r') ?? '').not.toContain('/running/');
    }
    if (!p.directoryOf('r')) return expect(ran()).toEqual([]);
    if (p.record('r').outcome !== 'success') await p.ok('recover-workflow', 'r');
    expect([p.record('r').outcome, ran().at(-1)]).toEqual(['success', 'post']);
    expect(p.git('show', 'worktree/r:work.txt')).toBe('edit1');
  } catch (cause) {
    throw new Error(
      `After a ${mishap} at write ${write}: ${cause.message}\n${stdout.replace(/^\d+\n/gm, '')}${stderr}`,
      { cause },
    );
  }
}
