import type { InstallOptions, SkillName } from '@terminator-kit/skills';
import type { Command } from 'commander';

export function addSkillCommand(program: Command, name: SkillName): void {
  program
    .command('skill')
    .description('Print a short guide for coding agents, or install it')
    .action(async () => void process.stdout.write((await import('@terminator-kit/skills')).skillText(name)))
    .command('install')
    .description('Put the guide where Claude Code, Codex, Gemini, OpenCode and Pi look')
    .option('--project', 'for the project in this folder, and not for all of yours')
    .option('--force', 'replace a copy that has been edited')
    .action(async (options: InstallOptions) =>
      console.log((await import('@terminator-kit/skills')).installSkill(name, options).join('\n')),
    );
}
