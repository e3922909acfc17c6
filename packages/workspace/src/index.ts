export { cachedFiles } from './checkout/cache.ts';
export { fetchAgain, fetchCheckout } from './checkout/fetch.ts';
export { type Checkout, commitAt, inspectCheckout } from './checkout/inspect.ts';
export { committablePath, isIgnored, refuseCheckoutPaths } from './checkout/own-paths.ts';
export { repositoryAt, repositoryOf } from './checkout/repository.ts';
export { stagingFolders } from './checkout/staging-folders.ts';
export { withoutGitLocation } from './git.ts';
export { countChangesAnew, JobWatch } from './guards/job-watch.ts';
export {
  type CheckoutOptions,
  fillCheckout,
  type Filled,
  type FillRequest,
  isFilledFrom,
} from './hosted/fill.ts';
export { beforeDeepening } from './hosted/history.ts';
export { type JobFolder, JobFolders, removeTree } from './hosted/job-folders.ts';
export { readGlobalConfig, refusePushes } from './hosted/private-config.ts';
export { Source } from './hosted/source.ts';
export { openVersions, type Versions } from './hosted/versions.ts';
export { mergeRun } from './landing/merge.ts';
export {
  type Clash,
  type Judges,
  MergeClash,
  type MergeRequest,
  type RetestPlace,
} from './landing/request.ts';
export { Resolution } from './landing/resolution.ts';
export { failedRetestOf, type Landing, landingOf } from './landing/standing.ts';
export { type Standing, standingsOf } from './landing/standings.ts';
export { changesSinceRun } from './manifest/changes-since-run.ts';
export { Witness } from './manifest/witness.ts';
export { type ChangedFile, changedFiles, showChanges } from './worktree/changes.ts';
export { describeLoss, hasLostWorktree, openWorktree } from './worktree/open.ts';
export { fixesFolder, pruneRuns } from './worktree/prune.ts';
export { assertIdle, closeWorktree, discardRun, workAtStake } from './worktree/remove.ts';
export { whileReopening } from './worktree/reopen.ts';
export { latestNamesake } from './namesakes.ts';
