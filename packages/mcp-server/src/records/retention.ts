import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';

const DAY_MS = 24 * 60 * 60_000;

/** Now and once a day, in the background, removes the files of that name which have not changed for `days`. */
export function pruneDaily(folder: string, name: RegExp, days: number): void {
  const prune = async (): Promise<void> => {
    for (const file of await readdir(folder)) {
      const path = join(folder, file);
      if (name.test(file) && Date.now() - (await stat(path)).mtimeMs > days * DAY_MS)
        await rm(path, { force: true });
    }
  };
  // The folder may not exist yet, or another server may be pruning it: the next round makes up for either.
  const attempt = (): void => void prune().catch(() => undefined);
  attempt();
  setInterval(attempt, DAY_MS).unref();
}
