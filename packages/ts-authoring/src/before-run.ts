import { AutomationError, describeError, type Progress } from '@terminator-kit/core';
import { dependenciesOf, type Project } from '@terminator-kit/ts-project';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { rememberCheck, standingCheck } from './last-check.ts';
import { describeProblem, isOfSetUp, spoilsTheCheck, type TypeProblem } from './problems.ts';

const MOST_SHOWN = 20;
const MOST_WARNED_OF = 3;

/**
 * Refuses a TypeScript workflow whose own code has type errors. A check that cannot be made, or cannot be
 * trusted, only gives warnings. Anything but a project that uses TypeScript is let through.
 */
export async function checkBeforeRun(
  project: Project,
  progress: Progress,
  notify?: (text: string) => void,
): Promise<string[]> {
  const { folder } = project;
  if (!existsSync(join(folder, 'tsconfig.json')) && !dependenciesOf(folder).all.typescript) return [];
  const warnings: string[] = [];
  const warn = (message: string | undefined): void => void (message && warnings.push(message));
  const errors = await errorsIn(project, progress, warn, notify).catch((error: unknown) => {
    progress.throwIfEnded();
    warn(`the types were not checked: ${describeError(error)}`);
    return [];
  });
  if (errors.length === 0) return warnings;
  throw new AutomationError('InvalidFile', listed(errors, MOST_SHOWN), {
    hint: 'The types do not check, so nothing was run. --skip-type-check (skip_type_check) runs it all the same.',
  });
}

async function errorsIn(
  { folder, entry }: Project,
  progress: Progress,
  warn: (message: string | undefined) => void,
  notify?: (text: string) => void,
): Promise<TypeProblem[]> {
  const { Checker, installTypes } = await import('./check.ts');
  const hasAll = await installTypes(folder, progress, warn, (missing) =>
    notify?.(`Installing ${missing.join(', ')}`),
  );
  const checker = new Checker(folder, entry);
  const { settings } = checker;
  const last = standingCheck(folder, settings);
  if (last) return (warn(last.warning), []);

  const started = Date.now();
  const { problems, files } = await checker.all(progress);
  // Tests and old drafts beside the workflow are no reason to stop it.
  const inUse = new Set(problems.length > 0 ? await checker.filesInUse(progress) : []);
  const relevant = problems.filter(({ file }) => !file || file.endsWith('.json') || inUse.has(file));
  const errors = hasAll && !relevant.some(spoilsTheCheck) ? relevant.filter((one) => !isOfSetUp(one)) : [];
  if (errors.length > 0) return errors;
  const warning =
    relevant.length > 0
      ? `the types cannot be judged with this project's set-up, so it runs unchecked:\n${listed(relevant, MOST_WARNED_OF)}`
      : undefined;
  warn(warning);
  const installs = ['package.json', 'node_modules', join('node_modules', '@types')].map((name) =>
    join(folder, name),
  );
  rememberCheck(folder, { settings, files: [...files, ...inUse, ...installs], warning, started });
  return [];
}

function listed(problems: TypeProblem[], most: number): string {
  const more = problems.length > most ? [`and ${problems.length - most} more`] : [];
  return [...problems.slice(0, most).map(describeProblem), ...more].join('\n');
}
