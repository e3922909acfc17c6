import { hasCode, messageOf } from '@terminator-kit/core';
import { loadAction, parseReference } from '@terminator-kit/job-model';
import { join } from 'node:path';
import { serverUrl } from '../github/contexts.ts';
import type { PlanView } from '../steps/step-types.ts';
import { builtInFor } from './built-in/index.ts';

/** For a dry run: where the action comes from, or why it cannot run. */
export function describeAction(uses: string, { frame: { setting, call }, kinds }: PlanView): string {
  if (builtInFor(uses)) return 'built in';
  try {
    const { kind, path } = parseReference(uses);
    if (kind === 'remote') return `fetched from ${serverUrl(setting)}`;
    const { steps } = loadAction(
      kinds,
      join(kind === 'self' ? call.root : setting.checkout.path, path),
      uses,
    );
    return steps ? 'a composite action' : 'a JavaScript action';
  } catch (error) {
    return `cannot run here${hasCode(error, 'NotFound') ? ', unless an earlier step makes it' : ''}: ${messageOf(error)}`;
  }
}
