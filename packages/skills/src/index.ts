import {
  AutomationError,
  digestOf,
  packageRoot,
  packageVersion,
  readTextFile,
  replaceFile,
} from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type SkillName = 'terminator' | 'workflow-mcp';

export interface InstallOptions {
  /** Into the current folder, and not the user's home. */
  project?: boolean;
  force?: boolean;
}

const DIGITS = 12;
const STAMP = /\n<!-- Installed by [^\n]* (\w+) -->\n*$/;

export function skillText(name: SkillName): string {
  return readTextFile(join(packageRoot(), 'skills', name, 'SKILL.md')).replaceAll('\r\n', '\n');
}

/** Gives a line for each file. Nothing is written if that would replace what someone else wrote. */
export function installSkill(name: SkillName, { project, force }: InstallOptions): string[] {
  const base = project ? resolve() : homedir();
  const claude = (!project && process.env.CLAUDE_CONFIG_DIR) || join(base, '.claude');
  // Four of them share one folder, and would warn of a second copy in their own.
  const places = Object.entries({
    'Claude Code': claude,
    'Codex, Gemini, OpenCode, Pi': join(base, '.agents'),
  }).map(([agents, folder]) => ({ agents, path: resolve(folder, 'skills', name, 'SKILL.md') }));
  const text = skillText(name);
  const edited = force ? undefined : places.find(({ path }) => existsSync(path) && !isOurs(path, text));
  if (edited) {
    throw new AutomationError('Conflict', `${edited.path} has been edited, or is another skill`, {
      hint: 'Nothing was installed. Move it away, or replace it with --force.',
    });
  }
  const stamp = `Installed by ${name} ${packageVersion()}. \`${name} skill\` prints the current guide. ${digestOf(text, DIGITS)}`;
  for (const { path } of places) replaceFile(path, `${text}\n<!-- ${stamp} -->\n`);
  return places.map(({ agents, path }) => `${agents}: ${path}`);
}

/** Git on Windows may have changed its line ends. */
function isOurs(path: string, current: string): boolean {
  const found = readTextFile(path).replaceAll('\r\n', '\n');
  return found === current || STAMP.exec(found)?.[1] === digestOf(found.replace(STAMP, ''), DIGITS);
}
