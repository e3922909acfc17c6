import { AutomationError } from '@terminator-kit/core';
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
