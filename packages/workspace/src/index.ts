export { changesOf } from './changes.ts';
export { Git } from './git.ts';
export { mergeRun } from './merge.ts';
export { describeLoss, hasLostWorktree, openWorktree } from './open.ts';
export { pruneRuns } from './prune.ts';
export { removeWorktreeIfClean } from './remove.ts';
