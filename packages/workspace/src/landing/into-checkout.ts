import { AutomationError } from '@terminator-kit/core';
import type { ProgramResult } from '@terminator-kit/process';
import { join } from 'node:path';
import type { Git } from '../git.ts';
import { stampOf } from '../manifest/tree-state.ts';
import { listSome, stepsTo } from '../paths.ts';
import { conflictsIn } from './admission.ts';
import { liftTwins } from './twins.ts';

const GUARDS = ['--no-autostash', '--no-overwrite-ignore'];
/** These overrule settings under which git would report success without a merge, or stash the user's work. */
export const PLAIN_MERGE = ['--commit', '--no-squash', '--no-edit', ...GUARDS];

export interface Delivery {
  commit: string;
  message: string;
  /** `merge-commit` makes one even where the branch could simply move forward. */
  how: 'merge' | 'merge-commit' | 'squash';
}

/** Gives the files in conflict. After a conflict or a refusal the checkout is as it was. */
export async function mergeIntoCheckout(checkout: Git, delivery: Delivery): Promise<string[]> {
  const putBack = await liftTwins(checkout, delivery.commit);
  try {
    return await deliver(await checkout.withIdentity(), delivery);
  } finally {
    putBack();
  }
}

async function deliver(git: Git, { commit, message, how }: Delivery): Promise<string[]> {
  const flags = [...PLAIN_MERGE, '--cleanup=whitespace', ...(how === 'merge-commit' ? ['--no-ff'] : [])];
  await assertNoIgnoredInTheWay(git, commit);
  const { exitCode, stdout, stderr } =
    how === 'squash'
      ? await squash(git, commit, message)
      : await git.attempt('merge', ...flags, '-m', message, commit);
  if (exitCode === 0) return [];
  const conflicts = await conflictsIn(git);
  const hasBegun = how === 'squash' ? (await stagedIn(git)).length > 0 : await git.commitOf('MERGE_HEAD');
  if (hasBegun) await git.run('reset', '--quiet', '--merge');
  if (conflicts.length > 0) return conflicts;
  throw new AutomationError('Conflict', `Git or a hook refused the merge:\n${(stderr || stdout).trim()}`, {
    hint: `${git.directory} is unchanged, and all of the run's work is committed at ${commit.slice(0, 12)}.`,
  });
}

async function squash(git: Git, commit: string, message: string): Promise<ProgramResult> {
  const staged = await stagedIn(git);
  if (staged.length > 0) {
    throw new AutomationError(
      'Conflict',
      `The squashed commit would take in your staged changes to ${listSome(staged)}`,
      {
        hint: 'Commit or unstage them first.',
      },
    );
  }
  const merged = await git.attempt('merge', '--squash', '--ff', '--no-commit', ...GUARDS, commit);
  if (merged.exitCode !== 0 || (await stagedIn(git)).length === 0) return merged;
  return git.given(message).attempt('commit', '--quiet', '--cleanup=whitespace', '--file=-');
}

function stagedIn(git: Git): Promise<string[]> {
  return git.differences('--cached');
}

/** Git honours `--no-overwrite-ignore` only when it fast-forwards. */
export async function assertNoIgnoredInTheWay(git: Git, commit: string): Promise<void> {
  const added = await git.differences('--diff-filter=A', `HEAD...${commit}`);
  const kindOf = (path: string): string => stampOf(join(git.directory, path), { bytes: 0 });
  const taken = [
    ...new Set(
      added.flatMap((path) =>
        stepsTo(path).filter((step) => kindOf(step) !== '' && (step === path || kindOf(step) !== 'folder')),
      ),
    ),
  ];
  const names = await git.ignoredAmong(taken);
  if (names.length === 0) return;
  throw new AutomationError(
    'Conflict',
    `The merge would overwrite ignored files in ${git.directory}: ${listSome(names)}`,
    {
      hint: 'Move them out of the way first.',
    },
  );
}
