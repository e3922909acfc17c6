import type { Tool as ListedTool, ToolAnnotations } from '@modelcontextprotocol/server';
import type { Schema, Tool, ToolEffect } from '@terminator-kit/core';
import { NEXT_PAGE_TOOL } from './pages.ts';
import type { ToolService } from './service.ts';

const ANNOTATIONS: Record<ToolEffect, ToolAnnotations> = {
  read: { readOnlyHint: true },
  input: { readOnlyHint: false, destructiveHint: true },
  execute: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

const nextPageTool: ListedTool = {
  name: NEXT_PAGE_TOOL,
  description: 'Read on in a reply that had next_page. It runs nothing again.',
  inputSchema: {
    type: 'object',
    properties: { cursor: { type: 'string', description: 'next_page.cursor' } },
    required: ['cursor'],
  },
  annotations: ANNOTATIONS.read,
};

/** The answer to `tools/list`. */
export function listTools({
  registry,
  paging = true,
}: Pick<ToolService, 'registry' | 'paging'>): ListedTool[] {
  const listed = registry.tools.filter((tool) => !tool.unlisted).map(describeTool);
  return paging ? [...listed, nextPageTool] : listed;
}

function describeTool({ name, description, effect, input, listedArguments }: Tool): ListedTool {
  const required = [...input.required];
  const shown = Object.entries(input.properties).filter(
    ([argument]) => !listedArguments || listedArguments.includes(argument) || required.includes(argument),
  );
  return {
    name,
    description,
    inputSchema: {
      type: 'object',
      // Some clients reject an argument with no type. Text is the form that every argument accepts.
      properties: Object.fromEntries(
        shown.map(([argument, schema]) => [argument, { type: 'string', ...withoutTheObvious(schema) }]),
      ),
      ...(required.length > 0 && { required }),
    },
    annotations: ANNOTATIONS[effect],
  };
}

/** No caller needs telling that a count is not negative, a path not empty, or a switch off. Limits are still checked. */
function withoutTheObvious(schema: Schema): object {
  const isObvious = ([key, value]: [string, unknown]): boolean =>
    key === 'default' ? value === false : ['minimum', 'minLength'].includes(key) && Number(value) <= 1;
  return Object.fromEntries(Object.entries(schema).filter((entry) => !isObvious(entry)));
}
