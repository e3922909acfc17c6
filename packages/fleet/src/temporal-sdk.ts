import { AutomationError, packageRoot } from '@terminator-kit/core';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The SDK is an optional peer dependency, so a missing one is named before an import trips over it. */
export function requireTemporal(): void {
  const manifest = join(packageRoot(), 'package.json');
  const { peerDependencies } = JSON.parse(readFileSync(manifest, 'utf8')) as Record<string, object>;
  const needed = Object.keys(peerDependencies ?? {}).filter((name) => name.startsWith('@temporalio/'));
  try {
    for (const name of needed) createRequire(manifest).resolve(name);
  } catch (cause) {
    throw new AutomationError('MissingDependency', "The fleet commands need Temporal's SDK.", {
      hint: `Install it beside terminator-kit, adding --global if that is installed globally:\n  npm install ${needed.join(' ')}`,
      cause,
    });
  }
}
