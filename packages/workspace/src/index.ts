export { cachedFiles } from './checkout/cache.ts';
export { fetchCheckout } from './checkout/fetch.ts';
export { type Checkout, commitAt, inspectCheckout } from './checkout/inspect.ts';
export { showChanges } from './worktree/changes.ts';
export { mergeRun } from './worktree/merge.ts';
export { describeLoss, hasLostWorktree, openWorktree } from './worktree/open.ts';
export { pruneRuns } from './worktree/prune.ts';
export { removeWorktreeIfClean } from './worktree/remove.ts';
