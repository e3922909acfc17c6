import type { Diagnostic, Progress } from '@terminator-kit/core';
import { dirname } from 'node:path';
import { placeholdersIn } from '../language/template.ts';
import { isWebAddress } from './address.ts';
import { Checker } from './checker.ts';
import { type PlanOptions, readPlan } from './read-plan.ts';
import { loadSource } from './source.ts';

/**
 * The unknown names that would stop the local files that a sequence runs, and those that they run in turn.
 * Anything else is left for the step: an earlier one may write the file, or supply what it lacks.
 */
export async function refusedInNestedFiles(
  urls: readonly string[],
  directory: string | undefined,
  { registry, readOnly, progress }: PlanOptions & { progress: Progress },
): Promise<Diagnostic[]> {
  const refused: Diagnostic[] = [];
  const asked = new Set<string>();
  const checked = new Set<string>();
  const queue = urls.map((url) => ({ url, directory }));
  for (const next of queue) {
    const key = JSON.stringify(next);
    if (asked.has(key) || isWebAddress(next.url) || placeholdersIn(next.url).length > 0) continue;
    asked.add(key);
    progress.throwIfEnded();
    // To look into a TypeScript workflow would be to run it.
    const source = await loadSource({ url: next.url }, progress, next.directory, { readOnly: true }).catch(
      () => undefined,
    );
    if (source?.file === undefined || checked.has(source.file)) continue;
    checked.add(source.file);
    const folder = dirname(source.file);
    const checker = new Checker(source, true);
    const onNestedFile = (url: string): void => void queue.push({ url, directory: folder });
    await readPlan(source.fields, checker, { registry, readOnly, onNestedFile });
    for (const diagnostic of checker.refusedNames) refused.push(diagnostic);
  }
  return refused;
}
