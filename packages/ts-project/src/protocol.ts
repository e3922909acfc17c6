import type { Position, ToolEvent } from '@terminator-kit/core';
import type { Project } from './project.ts';

// A workflow's process is a script host. Its jobs are these orders, and its notices are calls on this handle.
export const NOTICES = 'workflow';

type Values = Record<string, unknown>;

export interface RunOrder {
  inputs: Values;
  startFromStep?: string;
  endAtStep?: string;
  /** The `context` of the saved state. */
  saved?: unknown;
  maxVisits?: number;
  jumpsBack: boolean;
}

export type Order =
  ({ kind: 'load' } & Project) | { kind: 'check'; inputs: Values[] } | ({ kind: 'run' } & RunOrder);

export interface Fault {
  message: string;
  code?: string;
  /** In the user's own files, innermost first. */
  positions: Position[];
  /** The import that was not found. */
  missing?: string;
}

export interface Description {
  name?: string;
  description?: string;
  version?: string;
  trigger?: { type: string; schedule?: string; timezone?: string; enabled?: boolean };
  steps: { id: string; name: string; description?: string }[];
  /** The input's fields, declared as a sequence's variables are. */
  variables: Values;
  /** The input may have fields that its schema does not list. */
  takesAnyInput: boolean;
  /** It may start applications itself, which must find the display ready. */
  startsPrograms: boolean;
  files: string[];
}

export interface InputProblem {
  /** The input that it is about, if it is about one. */
  name?: string;
  message: string;
}

export interface VisitNotice {
  kind: 'visit';
  index: number;
  durationMs: number;
  attempts: number;
  skipped?: boolean;
  data?: unknown;
  jumpedTo?: string;
  fault?: Fault;
  /** The step's `onError` let the fault pass. */
  tolerated?: boolean;
}

/** The whole context, or the keys that have changed, or neither. */
export interface ContextChanges {
  context?: { data: unknown; state: unknown };
  patch?: { data: Values; state: Values };
}

export type Notice =
  | { kind: 'event'; event: ToolEvent }
  | { kind: 'begin'; index: number }
  | VisitNotice
  | ({ kind: 'state'; lastStepId?: string; lastStepIndex: number } & ContextChanges)
  | { kind: 'warning'; message: string }
  /** An attempt with a time limit begins or, with no `ms`, is over. */
  | { kind: 'limit'; ms?: number };

export interface RunEnd {
  /** Absent if the run threw. */
  response?: { status?: unknown; message?: unknown; data?: unknown; error?: unknown };
  /** What failed the run, even if the workflow's `onError` then answered otherwise. */
  fault?: Fault;
  /** Work that no step awaited was still under way. */
  cutShort?: boolean;
}
