import type { LaunchedProcess } from '@terminator-kit/accessibility';
import { type Progress, type Scope, toolFamily } from '@terminator-kit/core';
import type { Desktop } from '@terminator-kit/desktop';
import { checkSyntax } from './check-syntax.ts';

export interface DesktopAccess {
  /** Connects on first use, which may start a private display. */
  desktop(progress: Progress): Promise<Desktop>;
}

const define = toolFamily<DesktopAccess>();

/** Declares a tool that works on windows or the screen. Its selectors and keys are checked before it runs. */
export const defineTool: typeof define = (spec) =>
  define({
    ...spec,
    usesDesktop: true,
    check: (args) => [...checkSyntax(spec.input.properties, args), ...(spec.check?.(args) ?? [])],
  });

/** The applications that a run has opened, latest first. Unscoped selectors try them before any other. */
export function openedPids(run: Scope): number[] {
  return run.use(noPids);
}

/** The programs that a run has started, each with the name that it was asked for by. */
export function launchesOf(run: Scope): Map<LaunchedProcess, string> {
  return run.use(noLaunches);
}

function noLaunches(): Map<LaunchedProcess, string> {
  return new Map();
}

function noPids(): number[] {
  return [];
}
