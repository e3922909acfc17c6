import type { DataPath } from '@terminator-kit/core';
import type { WorkflowFile } from './file.ts';
import type { SchemaNode } from './schema-nodes.ts';
import type { Step, WrittenStep } from './step.ts';

type Keys = Record<string, SchemaNode>;

/** How one kind of step is written, read and checked. */
export interface StepSyntax<Own extends object = object> {
  /** Any of these keys makes a step this kind. */
  markers: string[];
  /** Its keys that GitHub has. */
  gitHubKeys?: Keys;
  /** Its keys that make a file one of workflow-mcp's. */
  ownKeys?: Keys;
  /** Its keys that both have, so that only the file's place can say whose they are. */
  sharedKeys?: Keys;
  /** Its keys that hold a script, or a script for each runner. */
  scriptKeys?: string[];
  /** `membersOf` loads the steps listed under a key. */
  read(written: WrittenStep, membersOf: (key: string) => Step[]): Own;
  /** For a step that has no name. */
  label?(own: Own): string;
  /** Checks a step of a workflow. */
  check?(step: Step<Own>, check: StepCheck): void;
  /** Whether a composite action may hold the step. By default it may not. */
  fitsAction?(step: Step<Own>): boolean;
}

/** Every kind of step, by name. The model knows no kind of its own. */
export type StepSyntaxes = Readonly<Record<string, StepSyntax>>;

/** What a kind's check can see and say. Paths start at the step. */
export interface StepCheck {
  file: WorkflowFile;
  jobId: string;
  /** False in `pre`, `post`, triage, the trigger and the hooks. */
  isInJob: boolean;
  /** Whether the step is a member of another. */
  inGroup: boolean;
  isEarlierBackgroundStep(id: string): boolean;
  /** Reports that the step, as a whole, "cannot be…" or "needs…". */
  refuse(fault: string): void;
  error(code: string, path: DataPath, message: string, part?: 'key'): void;
  warn(code: string, path: DataPath, message: string, part?: 'key'): void;
}
