import { AutomationError } from './errors.ts';

/** Keys and indexes that lead from a document's root to a value. */
export type DataPath = readonly (string | number)[];

/** Lines and columns count from one. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

export interface Diagnostic {
  level: 'error' | 'warning';
  message: string;
  position?: Position;
}

export function formatPosition({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
}

export function formatDiagnostic({ level, message, position }: Diagnostic): string {
  return `${position ? `${formatPosition(position)}: ` : ''}${level === 'warning' ? 'warning: ' : ''}${message}`;
}

/** Throws one `InvalidFile` that lists every diagnostic, if any of them is an error. */
export function throwIfErrors(diagnostics: readonly Diagnostic[]): void {
  if (!diagnostics.some(({ level }) => level === 'error')) return;
  throw new AutomationError('InvalidFile', diagnostics.map(formatDiagnostic).join('\n'), {
    data: { diagnostics },
  });
}
