/** Stable for programs; replies carry it as `error_type`. */
export type ErrorCode =
  | 'InvalidArgument'
  | 'InvalidFile'
  | 'InvalidSelector'
  | 'UnknownTool'
  | 'NotFound'
  | 'Conflict'
  | 'ElementNotFound'
  | 'ElementNotVisible'
  | 'ElementNotEnabled'
  | 'ElementNotStable'
  | 'ElementObscured'
  | 'ElementDetached'
  | 'AmbiguousTarget'
  | 'StaleIndex'
  | 'ScrollFailed'
  | 'NoEffect'
  | 'VerificationFailed'
  | 'WindowNotFound'
  | 'ApplicationNotResponding'
  | 'ApplicationExited'
  | 'LaunchFailed'
  | 'ScriptFailed'
  | 'MissingDependency'
  | 'PermissionDenied'
  | 'PlatformError'
  | 'UnsupportedOperation'
  | 'UnsupportedPlatform'
  | 'Timeout'
  | 'Cancelled'
  | 'Internal';

export interface ErrorDetails {
  /** What to try next, as a sentence. */
  hint?: string;
  callLog?: readonly string[];
  /** Further fields for the reply, in snake_case. */
  data?: Record<string, unknown>;
  cause?: unknown;
}

export class AutomationError extends Error {
  override name = 'AutomationError';
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  readonly callLog: readonly string[];
  readonly data: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
    this.code = code;
    this.hint = details.hint;
    this.callLog = [...(details.callLog ?? [])];
    this.data = details.data ?? {};
  }
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is AutomationError {
  return error instanceof AutomationError && codes.includes(error.code);
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | undefined)?.message ?? String(error);
}

const NO_TEMPORARY_FOLDER =
  'That folder must exist and be writable. TMPDIR, or TEMP on Windows, names the temporary one.';

export function toAutomationError(error: unknown): AutomationError {
  if (error instanceof AutomationError) return error;
  const hint =
    (error as NodeJS.ErrnoException | undefined)?.syscall === 'mkdtemp' ? NO_TEMPORARY_FOLDER : undefined;
  return new AutomationError('Internal', messageOf(error), { hint, cause: error });
}

/** The message and its hint, for a person. */
export function describeError(error: unknown): string {
  const { message, hint } = toAutomationError(error);
  return hint ? `${message}\n${hint}` : message;
}

/** For the error that ends a command. A slip in the code has no message worth reading without its place. */
export function describeFatalError(error: unknown): string {
  const isSlip =
    [TypeError, ReferenceError, RangeError].some((kind) => error instanceof kind) && !systemCode(error);
  return (isSlip && (error as Error).stack) || describeError(error);
}
