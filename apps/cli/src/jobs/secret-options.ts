import { AutomationError } from '@terminator-kit/core';
import type { Command } from 'commander';

interface SecretFlags {
  secret?: string[];
  secretFile?: string;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addSecretOptions(command: Command): Command {
  return command
    .option(
      '-s, --secret <NAME[=VALUE]>',
      'a secret; with no value, that of the variable (repeatable)',
      repeated,
    )
    .option('--secret-file <file>', 'secrets as NAME=VALUE lines');
}

export function secretOptions({ secret = [], secretFile }: SecretFlags): {
  secrets: Record<string, string>;
  secretFile?: string;
} {
  const entries = secret.map((given, index) => {
    const [, name, inline] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(given) ?? [];
    const value = name === undefined ? undefined : (inline ?? process.env[name]);
    if (value !== undefined) return [name, value];
    // What was typed is not repeated: it may be the secret itself.
    throw new AutomationError(
      'InvalidArgument',
      `--secret number ${index + 1} must be NAME=VALUE, or the name of an environment variable that is set`,
    );
  });
  return { secrets: Object.fromEntries(entries) as Record<string, string>, secretFile };
}
