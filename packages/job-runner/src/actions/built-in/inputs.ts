import type { ActiveUse } from '../action-use.ts';

export const isTrue = (input: string | undefined): boolean => input?.trim().toLowerCase() === 'true';

/** The release of the action that a step names. A commit or a branch counts as the newest. */
export const majorOf = ({ step }: ActiveUse): number => Number(/@v(\d+)/.exec(step.uses)?.[1] ?? Infinity);
