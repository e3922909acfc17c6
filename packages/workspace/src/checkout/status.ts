import type { Git } from '../git.ts';

/** Paths are from the checkout's root. A final slash marks a folder that git did not look into. */
export interface Status {
  /** Empty before the first commit. */
  head: string;
  /** Empty on a detached head. */
  branch: string;
  staged: string[];
  unstaged: string[];
  untracked: string[];
  ignored: string[];
  conflicts: string[];
}

/** How many fields stand before the path, by the kind of line. */
const FIELDS: Record<string, number> = { '#': 2, '1': 8, u: 10, '?': 1, '!': 1 };

/** The flags overrule settings that would hide some of it. */
export async function readStatus(git: Git, { ignored = false } = {}): Promise<Status> {
  const lines = await git.list(
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=none',
    `--ignored=${ignored ? 'matching' : 'no'}`,
  );
  const status: Status = {
    head: '',
    branch: '',
    staged: [],
    unstaged: [],
    untracked: [],
    ignored: [],
    conflicts: [],
  };
  for (const line of lines) {
    const fields = line.split(' ');
    const [kind = '', detail = ''] = fields;
    const value = fields.slice(FIELDS[kind]).join(' ');
    if (kind === '?') status.untracked.push(value);
    else if (kind === '!') status.ignored.push(value);
    else if (kind === 'u') status.conflicts.push(value);
    else if (kind === '1') {
      if (detail[0] !== '.') status.staged.push(value);
      if (detail[1] !== '.') status.unstaged.push(value);
    } else if (detail === 'branch.oid' && value !== '(initial)') status.head = value;
    else if (detail === 'branch.head' && value !== '(detached)') status.branch = value;
  }
  return status;
}

export function uncommitted({ staged, unstaged, untracked, conflicts }: Status): string[] {
  return [...new Set([...staged, ...unstaged, ...untracked, ...conflicts])];
}
