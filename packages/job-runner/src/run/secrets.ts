import { AutomationError, patternForAny } from '@terminator-kit/core';
import { resolve } from 'node:path';
import { own, type Variables } from '@terminator-kit/job-model';
import type { RunOptions } from './options.ts';
import { readSecretFile } from './secret-file.ts';

/** A recovery takes the `needed` ones from the environment unless they are given again. */
export function gatherSecrets(
  options: RunOptions,
  here: string,
  needed: string[],
  hostEnv: NodeJS.ProcessEnv,
): Variables {
  const filed = options.secretFile === undefined ? {} : readSecretFile(resolve(here, options.secretFile));
  const inherited = needed.flatMap((name) => (hostEnv[name] === undefined ? [] : [[name, hostEnv[name]]]));
  const secrets = { ...(Object.fromEntries(inherited) as Variables), ...filed, ...options.secrets };
  const missing = needed.filter((name) => own(secrets, name) === undefined);
  if (missing.length > 0 && !options.dryRun) throw missingSecrets(missing);
  return secrets;
}

export function missingSecrets(names: string[]): AutomationError {
  return new AutomationError(
    'InvalidArgument',
    `This run needs secrets that were not given: ${names.join(', ')}`,
    {
      hint: 'Secrets are never stored. Pass them with --secret NAME=VALUE or --secret-file FILE.',
    },
  );
}

/** A copy that can be stored: each secret's value is replaced by its name. */
export function withoutSecrets<T>(value: T, secrets: Variables): T {
  const names = new Map(Object.entries(secrets).map(([name, secret]) => [secret, name]));
  names.delete('');
  if (names.size === 0) return value;
  const pattern = new RegExp(patternForAny(names.keys()), 'g');
  return mapStrings(value, (text) => text.replace(pattern, (secret) => `<secret:${names.get(secret)}>`));
}

export function withSecrets<T>(value: T, secrets: Variables): T {
  return mapStrings(value, (text) =>
    text.replace(/<secret:(\w+)>/g, (mark, name: string) => secrets[name] ?? mark),
  );
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(
    JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? change(item) : item)),
  ) as T;
}
