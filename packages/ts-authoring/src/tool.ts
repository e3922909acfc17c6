import { objectSchema, type Tool, toolFamily, withTraits } from '@terminator-kit/core';
import { findProject } from '@terminator-kit/ts-project';
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { contextOf, describeProblem } from './problems.ts';

const MAX_ERRORS = 50;

const typecheckWorkflow = toolFamily<object>()({
  name: 'typecheck_workflow',
  description: "Check a TypeScript workflow's types, without running it.",
  // It installs what the project lacks, and runs the project's own compiler.
  effect: 'execute',
  input: objectSchema(
    {
      workflow_path: withTraits(
        { kind: 'path' },
        { type: 'string', minLength: 1, description: 'Its folder or file.' },
      ),
    },
    ['workflow_path'],
  ),
  async run({ workflow_path: given }, { directory = '.', progress }) {
    const path = given.startsWith('file://') ? fileURLToPath(given) : resolve(directory, given);
    const { folder, entry } = existsSync(join(path, 'tsconfig.json'))
      ? { folder: realpathSync(path), entry: entryIn(path) }
      : findProject(path);
    const { Checker, installTypes } = await import('./check.ts');
    const warnings: string[] = [];
    await installTypes(folder, progress, (message) => warnings.push(message));
    const { problems } = await new Checker(folder, entry).all(progress);
    const shown = problems.slice(0, MAX_ERRORS);
    const success = problems.length === 0;
    return {
      data: {
        ...(!success && { status: 'failed', message: `Type errors: ${problems.length}` }),
        success,
        error_count: problems.length,
        errors: shown.map((problem) => ({ ...problem, context: contextOf(problem) })),
        ...(!success && { raw_output: shown.map(describeProblem).join('\n') }),
        ...(warnings.length > 0 && { warnings }),
      },
    };
  },
});

export function typecheckTool(): Tool {
  return typecheckWorkflow({});
}

/** A project can be checked before its workflow has been written. */
function entryIn(folder: string): string | undefined {
  try {
    return findProject(folder).entry;
  } catch {
    return undefined;
  }
}
