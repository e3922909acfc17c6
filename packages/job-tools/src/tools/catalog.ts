import { objectSchema } from '@terminator-kit/core';
import { readWorkflowCatalog } from '@terminator-kit/job-model';
import { pageOf } from '@terminator-kit/run-registry';
import { resolve } from 'node:path';
import { defineJobTool, pageFields } from './define.ts';

export const listWorkflows = defineJobTool({
  name: 'list_workflows',
  description:
    'List the workflow files under a directory, with their descriptions and tags. Paths are relative to that directory.',
  effect: 'read',
  input: objectSchema({
    directory: { type: 'string', description: 'Searched recursively. Default: the working directory.' },
    filter: { type: 'string', description: 'Text to find in the path, name, description or tags.' },
    tags: { type: 'array', items: { type: 'string' }, description: 'Only workflows with all of these.' },
    ...pageFields,
  }),
  async run({ filter = '', tags = [], ...args }, { session }) {
    const directory = resolve(session.cwd, args.directory ?? '.');
    const catalog = await readWorkflowCatalog(directory);
    const counts = new Map<string, number>();
    for (const tag of catalog.flatMap((entry) => entry.tags).sort())
      counts.set(tag, (counts.get(tag) ?? 0) + 1);
    const matching = catalog.filter(
      (entry) =>
        [entry.path, entry.name, entry.description, ...entry.tags].some((text) =>
          text.toLowerCase().includes(filter.toLowerCase()),
        ) && tags.every((wanted) => entry.tags.some((tag) => tag.toLowerCase() === wanted.toLowerCase())),
    );
    const { items, hasPreviousPage, ...page } = pageOf(matching, args.page, args.pageSize);
    return {
      data: {
        directory,
        ...page,
        tags: [...counts].map(([tag, count]) => ({ tag, count })),
        workflows: items,
      },
    };
  },
});
