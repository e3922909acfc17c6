import { AutomationError } from '../errors.ts';
import type { Secrets } from './secrets.ts';

/** The same failure with all that it says masked. It loses its cause, which a printer would show too. */
export function maskError(error: unknown, secrets: Secrets): unknown {
  if (secrets.isEmpty || !(error instanceof Error)) return error;
  if (error instanceof AutomationError) {
    const { message, hint, callLog, data } = error;
    const masked = secrets.maskFields({ message, hint, callLog, data });
    return new AutomationError(error.code, masked.message, masked);
  }
  error.stack &&= secrets.maskText(error.stack);
  return Object.defineProperty(error, 'message', { value: secrets.maskText(error.message) });
}
