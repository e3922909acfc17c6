import { inspect } from 'node:util';
import type { ExecuteError } from './types.ts';

export type StepError = Error & Partial<ExecuteError>;

/** An error that says whether the business or the machinery is at fault. */
export function WorkflowError({ message, ...fields }: ExecuteError): Error & ExecuteError {
  return Object.assign(new Error(message), fields);
}

/** Anything can be thrown, and what follows adds fields to it. */
export function asError(thrown: unknown): StepError {
  const { message } = Object(thrown) as Partial<Error>;
  if (typeof message === 'string' && Object.isExtensible(thrown)) return thrown as StepError;
  const error = new Error(message ?? (typeof thrown === 'string' ? thrown : inspect(thrown)));
  return typeof thrown === 'object' ? Object.assign(error, thrown) : error;
}

/** Some errors, such as an aborted fetch's, have a `code` that cannot be assigned. */
export function annotate(error: StepError, fields: Partial<ExecuteError>): StepError {
  for (const [key, value] of Object.entries(fields))
    Reflect.defineProperty(error, key, { value, writable: true, enumerable: true, configurable: true });
  return error;
}

export function describeFailure({ category, code, message, recoverable, metadata }: StepError): ExecuteError {
  return { category: category ?? 'technical', code: code ?? 'UNKNOWN_ERROR', message, recoverable, metadata };
}
