import { Progress, replaceFile, Scope, ToolRegistry } from '@terminator-kit/core';
import { findProject } from '@terminator-kit/ts-project';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { checkBeforeRun, typecheckTool } from '../index.ts';

/** As Terminator's `init` writes it, with an alias. */
export const UPSTREAM_CONFIG = {
  compilerOptions: {
    target: 'ES2020',
    module: 'commonjs',
    moduleResolution: 'node',
    lib: ['ES2020'],
    outDir: './dist',
    rootDir: './src',
    strict: true,
    declaration: true,
    declarationMap: true,
    baseUrl: '.',
    paths: { '@/*': ['src/*'] },
  },
  include: ['src/**/*'],
};

export function project(files: Record<string, string | object>) {
  const folder = mkdtempSync(join(process.env.TEST_RUN_FOLDER!, 'types (ü) '));
  const write = (name: string, content: string | object) =>
    replaceFile(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    write,
    /** Gives the warnings, or rejects. */
    async beforeRun() {
      return (await Progress.run({}, (progress) => checkBeforeRun(findProject(folder), progress))).join('\n');
    },
    typecheck: (path = '.') =>
      Progress.run({}, async (progress) => {
        const call = { progress, connection: new Scope(), run: new Scope(), emit() {}, directory: folder };
        return (
          await new ToolRegistry([typecheckTool()]).call('typecheck_workflow', { workflow_path: path }, call)
        ).data;
      }),
  };
}
