import {
  AutomationError,
  dataDirectory,
  packageRoot,
  type Schema,
  toolFamily,
  withTraits,
} from '@terminator-kit/core';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

export const defineFileTool = toolFamily<object>();

export const folderField = {
  working_directory: withTraits(
    { kind: 'path' },
    {
      type: 'string',
      description: 'A folder, or workflows, executions or logs.',
    },
  ),
} as const satisfies Record<string, Schema>;

const NAMED_FOLDERS = new Map<string, () => string>([
  ['workflows', () => join(dataDirectory(), 'mediar', 'workflows')],
  ['executions', () => join(dataDirectory(), 'mediar', 'executions')],
  ['logs', () => process.env.TERMINATOR_LOG_DIR || join(dataDirectory(), 'terminator', 'logs')],
  ['terminator-source', () => join(packageRoot(), 'docs')],
]);

/** Where a call's relative paths start: its `working_directory`, else the current workflow's folder. */
export function baseFolder(
  { working_directory: given }: { working_directory?: string },
  { directory }: { directory?: string },
): string | undefined {
  if (!given) return directory;
  return NAMED_FOLDERS.get(given.toLowerCase())?.() ?? resolve(directory ?? '.', expandHome(given));
}

export function resolvePath(given: string, base: string | undefined): string {
  const path = expandHome(given);
  if (base !== undefined || isAbsolute(path)) return resolve(base ?? '', path);
  throw new AutomationError(
    'InvalidArgument',
    `"${given}" is relative, and there is no folder to start from`,
    {
      hint: 'Give an absolute path, or set working_directory.',
    },
  );
}

function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}
