import { AutomationError, messageOf } from '@terminator-kit/core';
import { patternLines } from '@terminator-kit/job-model';
import { join } from 'node:path';
import type { Failure } from '../../../steps/step-types.ts';
import type { ActiveUse } from '../../action-use.ts';
import { givenInputs, warn } from '../../find-action.ts';
import { runStageAfterJob } from '../../stage-step.ts';
import { isTrue } from '../inputs.ts';
import { JobCache } from './job-cache.ts';
import { CacheStore, megabytes } from './store.ts';

/** GitHub's limits. */
const DEFAULT_LIMIT_MB = 10 * 1024;
const MAX_KEYS = 10;
const MAX_KEY_LENGTH = 512;

/** Stands in for `actions/cache`, and for its halves `restore` and `save`. */
export async function useCache(active: ActiveUse): Promise<Failure | undefined> {
  const half = /\/(restore|save)@/i.exec(active.step.uses)?.[1]?.toLowerCase();
  const inputs = givenInputs(active);
  const key = inputs.key?.trim() ?? '';
  const keys = [key, ...(inputs['restore-keys'] ?? '').split('\n').flatMap((line) => line.trim() || [])];
  const patterns = patternLines([inputs.path ?? '']);
  const cache = openCache(active, patterns);
  const fault = cache && faultIn(keys, patterns);
  if (fault !== undefined)
    return half === 'save' ? void warn(active, `Nothing was saved: ${fault}`) : { message: fault };

  if (half === 'save') return save(active, cache, key);
  active.exports.outputs['cache-primary-key'] = key;
  const isFound = await restore(active, cache, keys, isTrue(inputs['lookup-only']));
  if (!isFound && isTrue(inputs['fail-on-cache-miss']))
    return { message: `the cache has no entry for "${key}", and fail-on-cache-miss is set` };
  if (!cache || half !== undefined || active.exports.outputs['cache-hit'] === 'true') return undefined;
  const { list, step, place } = active;
  runStageAfterJob(list, {
    title: 'Post',
    of: step,
    place,
    condition: 'success()',
    run: (post) => save(post, cache, key),
  });
  return undefined;
}

function faultIn(keys: string[], patterns: string[]): string | undefined {
  if (keys[0] === '') return 'the input "key" is required';
  if (patterns.length === 0) return 'the input "path" is required';
  if (keys.length > MAX_KEYS) return `a step may have at most ${MAX_KEYS} keys`;
  const bad = keys.find((key) => key.length > MAX_KEY_LENGTH || key.includes(','));
  return bad && `the key "${bad}" may have no comma, and at most ${MAX_KEY_LENGTH} characters`;
}

/** A job in the person's own checkout has no cache, since restoring would write over their files. */
function openCache({ list }: ActiveUse, patterns: string[]): JobCache | undefined {
  const { frame } = list.attempt;
  const { ownWorkspace, launch } = frame.setting;
  if (!ownWorkspace) return undefined;
  const given = launch.hostEnv.WORKFLOW_MCP_CACHE_MB?.trim();
  const limit = given ? Number(given) : DEFAULT_LIMIT_MB;
  if (!(limit >= 0))
    throw new AutomationError('InvalidArgument', `WORKFLOW_MCP_CACHE_MB must be a number, but is "${given}"`);
  const store = new CacheStore(join(launch.registry.home, 'cache'), limit * 2 ** 20);
  return new JobCache(store, frame, ownWorkspace, patterns);
}

/** On a miss, GitHub leaves `cache-hit` empty. */
async function restore(
  active: ActiveUse,
  cache: JobCache | undefined,
  keys: string[],
  onlyLooks: boolean,
): Promise<boolean> {
  const { output, progress, exports } = active;
  const entry = cache?.find(keys);
  if (!cache || !entry) {
    output.print(cache ? `No entry for ${keys.join(', ')}.\n` : 'A job that runs in place has no cache.\n');
    return false;
  }
  try {
    const doubt = await cache.doubtAbout(entry, progress.signal);
    if (!onlyLooks) await cache.restore(entry, progress.signal);
    exports.outputs['cache-hit'] = String(entry.key === keys[0] && doubt === undefined);
    exports.outputs['cache-matched-key'] = entry.key;
    output.print(
      `${onlyLooks ? 'Found' : 'Restored'} ${entry.key}.${doubt ? ` It is no exact hit: ${doubt}.` : ''}\n`,
    );
    return true;
  } catch (error) {
    progress.throwIfEnded();
    warn(active, `${entry.key} could not be restored: ${messageOf(error)}`);
    return false;
  }
}

/** As on GitHub, a cache that cannot be saved fails nothing. */
async function save(active: ActiveUse, cache: JobCache | undefined, key: string): Promise<undefined> {
  const { output, progress, list } = active;
  try {
    if (!cache) output.print('A job that runs in place has no cache.\n');
    else if (list.attempt.session.launch.masker.areIn(key)) throw new Error('its key holds a secret');
    else if (await cache.has(key, progress.signal)) output.print(`${key} is saved already.\n`);
    else output.print(`Saved ${key} (${megabytes(await cache.save(key, progress.signal))}).\n`);
  } catch (error) {
    progress.throwIfEnded();
    warn(active, `${key} was not saved: ${messageOf(error)}`);
  }
  return undefined;
}
