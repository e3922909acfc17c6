import { describeError, type ErrorCode, toAutomationError } from '@terminator-kit/core';
import type * as errors from '../errors.ts';

/** Terminator's class for each code, or the word that starts the message of its plain `Error`. */
const FORMS: Partial<Record<ErrorCode, keyof typeof errors | `${Uppercase<string>}:`>> = {
  ElementNotFound: 'ElementNotFoundError',
  WindowNotFound: 'ElementNotFoundError',
  Timeout: 'TimeoutError',
  ApplicationNotResponding: 'TimeoutError',
  PermissionDenied: 'PermissionDeniedError',
  UnsupportedOperation: 'UnsupportedOperationError',
  UnsupportedPlatform: 'UnsupportedPlatformError',
  InvalidArgument: 'InvalidArgumentError',
  InvalidFile: 'InvalidArgumentError',
  NotFound: 'InvalidArgumentError',
  AmbiguousTarget: 'InvalidArgumentError',
  StaleIndex: 'InvalidArgumentError',
  Internal: 'InternalError',
  InvalidSelector: 'INVALID_SELECTOR:',
  ElementDetached: 'ELEMENT_DETACHED:',
  ElementNotVisible: 'ELEMENT_NOT_VISIBLE:',
  ElementNotEnabled: 'ELEMENT_NOT_ENABLED:',
  ElementNotStable: 'ELEMENT_NOT_STABLE:',
  ElementObscured: 'ELEMENT_OBSCURED:',
  ScrollFailed: 'SCROLL_FAILED:',
  Cancelled: 'OPERATION_CANCELLED:',
  VerificationFailed: 'VERIFICATION_FAILED:',
  NoEffect: 'VERIFICATION_FAILED:',
};

export function classicError(error: unknown): { name: string; message: string; code: ErrorCode } {
  const { code } = toAutomationError(error);
  const form = FORMS[code] ?? 'PlatformError';
  const message = describeError(error);
  return form.endsWith(':')
    ? { name: 'Error', message: `${form} ${message}`, code }
    : { name: form, message, code };
}
