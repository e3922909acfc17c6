import { runCompareStep } from '../../desktop/compare-step.ts';
import { runSequenceStep } from '../../desktop/sequence-step.ts';
import type { ActionBody } from '../action-use.ts';
import { downloadArtifact, uploadArtifact } from './artifacts.ts';
import { checkOut } from './checkout.ts';

/** Actions that the runner stands in for, at any ref. */
const BUILT_IN: [name: RegExp, run: ActionBody][] = [
  [/^actions\/checkout$/, checkOut],
  [
    /^actions\/cache(\/restore|\/save)?$/,
    async (active) => (await import('./cache/cache.ts')).useCache(active),
  ],
  [/^actions\/setup-[\w-]+$/, async (active) => (await import('./setup/set-up.ts')).setUpTool(active)],
  [/^actions\/upload-artifact$/, uploadArtifact],
  [/^actions\/download-artifact$/, downloadArtifact],
  [/^terminator\/run$/, runSequenceStep],
  [/^terminator\/compare$/, runCompareStep],
];

export function builtInFor(uses: string): ActionBody | undefined {
  const name = uses.replace(/@.*/, '').toLowerCase();
  return BUILT_IN.find(([pattern]) => pattern.test(name))?.[1];
}
