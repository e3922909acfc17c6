export interface PlannedJob {
  id: string;
  needs: readonly string[];
}

/** Each job after those it needs, ties in file order. Jobs in or behind a cycle are left out. */
export function orderJobs<T extends PlannedJob>(jobs: readonly T[]): T[] {
  const waiting = new Map(jobs.map((job) => [job.id, job]));
  const ordered: T[] = [];
  const firstReady = (): T | undefined => {
    for (const job of waiting.values()) if (!job.needs.some((need) => waiting.has(need))) return job;
    return undefined;
  };
  for (let job; (job = firstReady()); waiting.delete(job.id)) ordered.push(job);
  return ordered;
}

/** The jobs that `id` needs, directly or not. `ordered` comes from `orderJobs`. */
export function ancestorsOf(ordered: readonly PlannedJob[], id: string): Set<string> {
  const ancestors = new Set<string>();
  for (const job of ordered.toReversed()) {
    if (job.id === id || ancestors.has(job.id)) for (const need of job.needs) ancestors.add(need);
  }
  return ancestors;
}
