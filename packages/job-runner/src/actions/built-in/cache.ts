import type { Failure } from '../../steps/step-types.ts';
import type { ActiveUse } from '../action-use.ts';
import { givenInputs } from '../find-action.ts';

/** Nothing is saved or restored. On a miss, GitHub leaves `cache-hit` empty. */
export async function missCache(active: ActiveUse): Promise<Failure | undefined> {
  const { key = '', 'fail-on-cache-miss': isNeeded } = givenInputs(active);
  active.exports.outputs['cache-primary-key'] = key;
  if (isNeeded?.toLowerCase() === 'true')
    return { message: `there is no cache here, and "${key}" has fail-on-cache-miss` };
  active.output.print(`There is no cache here, so "${key}" is neither restored nor saved.\n`);
  return undefined;
}
