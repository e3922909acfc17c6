import type { RunRecord, WorkflowRegistryService } from '@terminator-kit/run-registry';
import pMap from 'p-map';
import { locate } from '../checkout/repository.ts';
import { Git } from '../git.ts';
import { readManifest } from '../manifest/manifest.ts';
import { coveredBy } from '../paths.ts';
import { worktreeOf } from '../worktree/locate.ts';
import { USERS_BRANCHES } from '../worktree/stranded.ts';
import { type Landing, landingOf } from './standing.ts';

/** Reading a worktree and trying its merge takes a dozen git commands. */
const CLOSE_LOOKS = 20;
const concurrency = 4;

export interface Standing {
  /** For a run that was launched outside any repository, or whose repository is gone, that folder. */
  repository?: string;
  landing?: Landing;
}

interface Entry extends Standing {
  record: RunRecord;
}

/**
 * The standing of each of many runs, given newest first, at the cost of a few git commands for each repository.
 * Only the newest are searched for conflicts and later edits. With `only`, other repositories get no `landing`.
 */
export async function standingsOf(
  registry: WorkflowRegistryService,
  records: readonly RunRecord[],
  only?: string,
): Promise<Standing[]> {
  const entries: Entry[] = records.map((record) => ({ record }));
  const byFolder = new Map<string, Entry[]>();
  for (const entry of entries) {
    const folder = entry.record.originalRepoPath;
    if (folder === undefined) continue;
    if (!byFolder.has(folder)) byFolder.set(folder, []);
    byFolder.get(folder)?.push(entry);
  }
  // One damaged repository must not hide the list. Showing one of its runs gives the reason.
  const ignore = (): undefined => undefined;
  await pMap(
    byFolder,
    async ([folder, group]) => {
      const location = await locate(folder);
      for (const entry of group) entry.repository = location?.repository ?? folder;
      const branched = group.filter(({ record }) => record.worktreeBranch);
      if (location && branched.length > 0 && (only ?? location.repository) === location.repository)
        await glance(registry, new Git(location.root), branched).catch(ignore);
    },
    { concurrency },
  );
  const inDoubt = [
    ...entries.filter(({ landing }) => landing === 'unmerged'),
    ...entries.filter(({ landing, record }) => landing && landing !== 'unmerged' && worktreeOf(record)),
  ];
  await pMap(
    inDoubt.slice(0, CLOSE_LOOKS),
    async (entry) => void (entry.landing = await landingOf(registry, entry.record).catch(ignore)),
    { concurrency },
  );
  return entries.map(({ repository, landing }) => ({ repository, landing }));
}

/** Judges runs by their branches and by what they noted, without opening their worktrees. */
async function glance(registry: WorkflowRegistryService, git: Git, entries: Entry[]): Promise<void> {
  const refs = await git.run('for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads');
  const tips = new Map(refs.split('\n').map((line) => line.split(' ') as [string, string]));
  const runs = entries.flatMap((entry) => {
    const tip = tips.get(entry.record.worktreeBranch ?? '');
    if (!tip) return [];
    try {
      const manifest = readManifest(registry.runDirectoryFor(entry.record));
      return { entry, tip, manifest, carrier: manifest.landed?.tip === tip ? manifest.landed.commit : tip };
    } catch {
      return [];
    }
  });
  const asked = git.given(runs.map(({ tip, carrier }) => `${tip}\n${carrier}\n`).join(''));
  const commits = async (...args: string[]): Promise<Set<string>> =>
    new Set((await asked.run('rev-list', '--ignore-missing', '--stdin', ...args, '--')).split('\n'));
  const [existing, loose] = await Promise.all([commits('--no-walk'), commits('--not', ...USERS_BRANCHES)]);
  const isHeld = (commit: string): boolean => existing.has(commit) && !loose.has(commit);

  for (const { entry, tip, carrier, manifest } of runs) {
    const { seen, ended, landed, brought = {} } = manifest;
    const isBase = tip === entry.record.worktreeBase;
    const isBrought = coveredBy(Object.keys(brought));
    const leftNothing = seen
      ? ended && seen.head === tip && Object.keys(seen.files).every(isBrought)
      : !isBase;
    if (landed?.tip !== tip && !leftNothing && worktreeOf(entry.record)) entry.landing = 'unmerged';
    else if (isBase) entry.landing = 'empty';
    else entry.landing = isHeld(tip) || isHeld(carrier) ? 'merged' : 'unmerged';
  }
}
