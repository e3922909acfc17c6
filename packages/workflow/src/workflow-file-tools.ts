import {
  AutomationError,
  decodeText,
  encodeLike,
  objectSchema,
  readBytes,
  readTextFile,
  replaceFile,
  type Tool,
  toolFamily,
  UserPattern,
  withTraits,
} from '@terminator-kit/core';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseDocument } from './plan/source.ts';

const defineTool = toolFamily<object>();

const exportSequence = defineTool({
  name: 'export_workflow_sequence',
  description: 'Append text to a sequence file, or put it in the place of a pattern.',
  effect: 'input',
  keepsPlaceholders: true,
  unlisted: true,
  input: objectSchema(
    {
      file_path: withTraits({ kind: 'path' }, { type: 'string' }),
      content: withTraits({ kind: 'text' }, { type: 'string' }),
      find_pattern: {
        type: 'string',
        minLength: 1,
        description: 'Replaced by the content, wherever it occurs.',
      },
      use_regex: { type: 'boolean', default: false },
      create_if_missing: { type: 'boolean', default: true },
    },
    ['file_path', 'content'],
  ),
  unusedArguments: ['include_monitor_screenshots'],
  async run({ file_path, content, find_pattern, use_regex, create_if_missing }, { directory = '.' }) {
    const path = resolve(directory, file_path);
    const exists = existsSync(path);
    const bytes = exists || !create_if_missing ? readBytes(path) : Buffer.alloc(0);
    const before = decodeText(bytes, path);
    const separator = before === '' || before.endsWith('\n') ? '' : '\n';
    const replaces = exists && find_pattern !== undefined;
    const after = replaces
      ? await replaceIn(before, find_pattern, use_regex, content)
      : before + separator + content;
    const written = encodeLike(bytes, after);
    replaceFile(path, written);
    const operation = replaces ? 'find_and_replace' : exists ? 'append' : 'create';
    return { data: { file_path: path, operation, file_size: written.length } };
  },
});

async function replaceIn(text: string, pattern: string, isRegex: boolean, content: string): Promise<string> {
  const parts = isRegex ? (await UserPattern.compile(pattern)).split(text) : text.split(pattern);
  if (parts.length > 1) return parts.join(content);
  throw new AutomationError('NotFound', 'find_pattern does not occur in the file, which was left as it was');
}

const importSequence = defineTool({
  name: 'import_workflow_sequence',
  description: 'Read a sequence file, or list those in a folder.',
  effect: 'read',
  keepsPlaceholders: true,
  unlisted: true,
  input: objectSchema({
    file_path: withTraits({ kind: 'path' }, { type: 'string' }),
    folder_path: withTraits({ kind: 'path' }, { type: 'string' }),
    return_raw: { type: 'boolean', default: false, description: "Add the file's text." },
  }),
  unusedArguments: ['include_monitor_screenshots'],
  check: ({ file_path, folder_path }) =>
    (file_path === undefined) === (folder_path === undefined)
      ? [{ argument: 'file_path', message: 'give exactly one of "file_path" and "folder_path"' }]
      : [],
  async run({ file_path, folder_path, return_raw }, { directory = '.' }) {
    const path = resolve(directory, file_path ?? folder_path ?? '');
    if (file_path !== undefined) {
      const text = readTextFile(path);
      const { fields: workflow } = await parseDocument(text, path);
      return {
        data: { operation: 'load_file', file_path: path, workflow, ...(return_raw && { raw_yaml: text }) },
      };
    }
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new AutomationError('NotFound', `${path} is not a folder`);
    const files = readdirSync(path)
      .filter((name) => /\.(?:ya?ml|jsonc?)$/i.test(name))
      .map((name) => ({ name, file_path: join(path, name) }));
    return { data: { operation: 'scan_folder', folder_path: path, files, count: files.length } };
  },
});

export function workflowFileTools(): Tool[] {
  return [exportSequence({}), importSequence({})];
}
