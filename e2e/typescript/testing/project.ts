import { entryPath } from '@terminator-kit/core';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { NODES, start, temporaryHome } from '../../support/index.ts';

/** The text of a workflow's file. Each step is `id: execute`, or `id: {execute, ...}`, on a line of its own. */
export function workflowText(steps: Record<string, string>, config = 'input: z.object({})') {
  const lines = Object.entries(steps).map(
    ([id, text]) =>
      `createStep({ id: '${id}', name: '${id}', ...${text.startsWith('{') ? text : `{ execute: ${text} }`} }),`,
  );
  return `import * as fs from 'fs'; import { createStep, createWorkflow, emit, next, success, z } from '@mediar-ai/workflow';
export default createWorkflow({ ${config}, steps: [
${lines.join('\n')}
] });`;
}

/** A home that holds the given files. Its commands run on the oldest Node that is supported. */
export function home(files: Record<string, string>, { path, env } = temporaryHome()) {
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const begin = (...args: string[]) =>
    start(NODES[20], [entryPath('terminator'), 'mcp', 'run', '--skip-type-check', ...args], { env });
  return {
    path,
    env,
    write,
    begin,
    read: (name: string) => (existsSync(join(path, name)) ? readFileSync(join(path, name), 'utf8') : ''),
    run: (...args: string[]) => begin(...args).finished,
    record: async (...args: string[]) => JSON.parse((await begin(...args, '--json').finished).stdout),
  };
}
