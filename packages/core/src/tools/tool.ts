import type { ErrorCode } from '../errors.ts';
import type { Progress } from '../progress.ts';
import type { Scope } from '../scope.ts';
import type { DataSpan } from './data-spans.ts';
import type { Fields, InferFields, ObjectSchema } from './schema.ts';

/**
 * `read` changes nothing; `input` acts on applications or files; `execute` runs the caller's code.
 * An unknown argument fails any call but a read.
 */
export type ToolEffect = 'read' | 'input' | 'execute';

export type ToolArguments = Record<string, unknown>;

/** Something that happened during a call. Terminal output, MCP notifications and logs all read these. */
export interface ToolEvent {
  type: string;
  [field: string]: unknown;
}

export interface Question {
  message: string;
  choices?: readonly string[];
}

/** What a step can see of the sequence that it runs in. */
export interface SequenceView {
  env: Record<string, unknown>;
  variables: Record<string, unknown>;
  scriptsBasePath?: string;
  /** Its steps were written in a file, where a harmless made-up argument is only a warning. */
  fromFile?: boolean;
}

/** Who is calling, and how to reach them. */
export interface ToolCall {
  progress: Progress;
  /** Lasts as long as the caller's connection: tree indexes live here. */
  connection: Scope;
  /** Lasts for this call, or for the whole of the outermost sequence that it is a step of. */
  run: Scope;
  emit(event: ToolEvent): void;
  /** Gives undefined when the user declines. Absent when the caller cannot be asked. */
  ask?(question: Question): Promise<string | undefined>;
  /** How long the call keeps the keyboard and pointer once it has used them, where that is not as long as `run`. */
  turn?: Scope;
  /** The current workflow's folder. */
  directory?: string;
  sequence?: SequenceView;
  /** The caller will fail unless the action's effect is confirmed. */
  expectsEffect?: boolean;
  /** In a sequence, the data in each argument of the kinds `text` and `script`, in order. */
  dataIn?: Record<string, readonly DataSpan[] | undefined>;
}

export interface ToolImage {
  mimeType: string;
  data: Uint8Array;
}

export interface ToolResult {
  /** The JSON reply, or plain text. */
  data: Record<string, unknown> | string;
  images?: ToolImage[];
  /** Values that a sequence merges into its `env`. */
  env?: Record<string, unknown>;
  /** The step's tree, in the form that a sequence's output parser gets it. */
  parserTree?: () => unknown;
}

/** How a call becomes a step of a recorded sequence, where that is not simply as it was made. */
interface RecordingTraits {
  /** It is written as a call of this tool. */
  as?: string;
  /** It acts on an `element` that can be named afterwards however it was aimed at, or on bare screen `points`. */
  aimsAt?: 'element' | 'points';
  /** It reads its own effect back, so no check is added after it. */
  readsBack?: boolean;
  /** What it brings into view, if anything, depends on the window's size, so only the next step can judge it. */
  dependsOnSize?: boolean;
  /** It is no step, but what it waited for becomes the check of the step before it. */
  provesPrevious?: boolean;
}

interface ToolDescription {
  name: string;
  description: string;
  effect: ToolEffect;
  /** It works on windows or the screen, so a sequence that holds it needs a display. */
  usesDesktop?: boolean;
  /** Its arguments may hold a sequence's own text, in which a placeholder with no value is no error. */
  keepsPlaceholders?: boolean;
  /** A server that is full still takes it, as it must a call that stops the others. */
  alwaysAdmitted?: boolean;
  recording?: RecordingTraits;
  /** Other names that call this tool. */
  aliases?: readonly string[];
  /** Callable, but left out of tool lists. */
  unlisted?: boolean;
  /** The arguments that tool lists show, when not all of them. The rest are still accepted. */
  listedArguments?: readonly string[];
  /** What a release of Terminator or workflow-mcp took and this tool has no use for. No list shows them. */
  unusedArguments?: readonly string[];
  /** Whether these arguments are a document, whose unknown keys the handler gets and judges itself. */
  checksOwnKeys?(args: ToolArguments): boolean;
  /** Turns older forms of the arguments into the schema's, before they are checked. */
  rewrite?(args: ToolArguments): ToolArguments;
}

/** A tool ready to call. */
export interface Tool extends ToolDescription {
  input: ObjectSchema;
  /** Checks that need no desktop, such as a selector's syntax. Arguments may be missing. */
  check?(args: ToolArguments): { argument: string; message: string; code?: ErrorCode }[];
  run(args: ToolArguments, call: ToolCall): Promise<ToolResult>;
}

export interface ToolSpec<Context, F extends Fields, R extends string>
  extends ToolDescription, Pick<Tool, 'check'> {
  input: ObjectSchema<F, R>;
  run(args: InferFields<F, R>, context: Context & ToolCall): Promise<ToolResult>;
}

/** A declared tool, still to be given what its family works on. */
export type ToolDefinition<Context> = (context: Context) => Tool;

/** Gives the `defineTool` of a family whose handlers need `Context`; their arguments are typed from the schema. */
export function toolFamily<Context extends object>(): <F extends Fields, R extends string>(
  spec: ToolSpec<Context, F, R>,
) => ToolDefinition<Context> {
  return (spec) => (context) => ({
    ...spec,
    run: (args, call) => spec.run(args as Parameters<typeof spec.run>[0], { ...context, ...call }),
  });
}
