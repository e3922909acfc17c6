import type { DataPath, InferFields, Position, ToolArguments } from '@terminator-kit/core';
import type { Expression } from '../language/condition-parser.ts';
import type { fileFields, sequenceFields } from './fields.ts';
import type { Variables } from './variables.ts';

export type Settings = InferFields<typeof sequenceFields & typeof fileFields>;

export interface Condition {
  text: string;
  expression: Expression;
}

interface StepBase {
  id?: string;
  /** What logs call the step. */
  name: string;
  position?: Position;
  /** Where it stands in its sequence. */
  path: DataPath;
  condition?: Condition;
  retries: number;
  continueOnError: boolean;
  delayMs: number;
  fallbackId?: string;
  jumps: { condition: Condition; toId: string; reason?: string }[];
}

export interface ToolStep extends StepBase {
  kind: 'tool';
  tool: string;
  arguments: ToolArguments;
  /** A nested sequence's inputs, with each number as it was typed. */
  typedInputs: unknown;
  expectsEffect: boolean;
  /** The sequence that is written inside it. */
  inner?: Plan;
}

export interface GroupStep extends StepBase {
  kind: 'group';
  group: string;
  skippable: boolean;
  steps: Step[];
}

export type Step = ToolStep | GroupStep;

export interface OutputParser {
  source: { code: string } | { file: string };
  treeStepId?: string;
}

/** All that decides which step comes next. Troubleshooting steps are numbered after the main ones. */
export interface Route {
  mainCount: number;
  count: number;
  start: number;
  end?: number;
  stopOnError: boolean;
  followFallback: boolean;
  jumpsAtEnd: boolean;
  maxVisits: number;
}

/** A checked sequence. */
export interface Plan {
  settings: Settings;
  steps: Step[];
  indexById: Map<string, number>;
  route: Route;
  variables: Variables;
  /** The spellings of the file's inputs that are numbers, such as 10.50. */
  typedInputs: Record<string, unknown>;
  parser?: OutputParser;
}
