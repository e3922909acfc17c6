import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addToConfigFile, type Layout, updateConfigFile } from './config-file.ts';
import type { Launch } from './launch.ts';

const LAYOUT: Layout = {
  keys: ['mcp'],
  fields: ({ command, args }) => ({ type: 'local', command: [command, ...args] }),
};

/** OpenCode merges these files, so an entry may be in any of them. */
export function addToOpenCode(folder: string, launch: Launch): string {
  const paths = ['opencode.jsonc', 'opencode.json', 'config.json']
    .map((name) => join(folder, name))
    .filter((path) => existsSync(path));
  const updated = paths.flatMap((path) => updateConfigFile(path, launch, LAYOUT) ?? []);
  return updated.join('\n') || addToConfigFile(paths[0] ?? join(folder, 'opencode.json'), launch, LAYOUT);
}
