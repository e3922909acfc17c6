export { changesOf } from './worktree/changes.ts';
export { Git } from './git.ts';
export { mergeRun } from './worktree/merge.ts';
export { describeLoss, hasLostWorktree, openWorktree } from './worktree/open.ts';
export { pruneRuns } from './worktree/prune.ts';
export { removeWorktreeIfClean } from './worktree/remove.ts';
export { type Checkout, inspectCheckout } from './checkout/inspect.ts';
