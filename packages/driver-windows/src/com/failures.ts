import { AutomationError } from '@terminator-kit/core';
import { UIA, WIN } from '@terminator-kit/win32';

const FAILURE_BIT = 0x80000000;
const fromWin32 = (code: number): number => 0x80070000 + code;

const GONE: readonly number[] = [
  UIA.UIA_E_ELEMENTNOTAVAILABLE,
  WIN.CO_E_OBJNOTCONNECTED,
  WIN.RPC_E_DISCONNECTED,
  WIN.RPC_E_SERVER_DIED,
  WIN.RPC_E_SERVER_DIED_DNE,
  fromWin32(WIN.RPC_S_SERVER_UNAVAILABLE),
  fromWin32(WIN.RPC_S_CALL_FAILED),
];
/** The application has not taken the call, and may take the next. */
const BUSY: readonly number[] = [
  WIN.RPC_E_CALL_REJECTED,
  WIN.RPC_E_SERVERCALL_RETRYLATER,
  WIN.RPC_E_CANTCALLOUT_ININPUTSYNCCALL,
];
/** Applications also give these for a moment while they rebuild a window. */
const PASSING: readonly number[] = [...BUSY, WIN.E_FAIL, UIA.UIA_E_ELEMENTNOTAVAILABLE];
const TRIES = 3;
const RETRY_MS = 50;
const UNSUPPORTED: readonly number[] = [UIA.UIA_E_NOTSUPPORTED, WIN.E_NOTIMPL, WIN.DISP_E_MEMBERNOTFOUND];

export function isFailure(result: number): boolean {
  return result >= FAILURE_BIT;
}

export function isGone(result: number): boolean {
  return GONE.includes(result);
}

export function isUnanswered(result: number): boolean {
  return result === UIA.UIA_E_TIMEOUT || BUSY.includes(result);
}

/** Repeats a call that changes nothing while it fails in a way that may pass. Only for a child process. */
export function persistently(
  read: () => number,
  mayPass = (result: number) => PASSING.includes(result),
): number {
  for (let left = TRIES - 1; ; left--) {
    const result = read();
    if (left === 0 || !mayPass(result)) return result;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
  }
}

export function isBusy(result: number): boolean {
  return BUSY.includes(result);
}

export function detached(): AutomationError {
  return new AutomationError('ElementDetached', 'The element no longer exists');
}

export function throwIfFailed(result: number, call: string): void {
  if (!isFailure(result)) return;
  if (isGone(result)) throw detached();
  if (result === UIA.UIA_E_ELEMENTNOTENABLED)
    throw new AutomationError('ElementNotEnabled', 'The element is disabled');
  if (isUnanswered(result))
    throw new AutomationError('ApplicationNotResponding', `The application did not answer ${call}`);
  if (result === WIN.E_ACCESSDENIED) {
    throw new AutomationError('PermissionDenied', `Windows refused ${call}`, {
      hint: 'The application may be running as administrator, or as another user.',
    });
  }
  throw new AutomationError('PlatformError', `${call} failed with 0x${result.toString(16)}`);
}

/** Whether a request to change an element's state was taken. False means that nothing happened. */
export function accepted(result: number, call: string): boolean {
  if (UNSUPPORTED.includes(result) || result === UIA.UIA_E_INVALIDOPERATION) return false;
  throwIfFailed(result, call);
  return true;
}

/** The same for a press, which may close its window or open a modal one before it can answer. */
export function pressed(result: number, call: string): boolean {
  if (UNSUPPORTED.includes(result)) return false;
  if (!isGone(result) && result !== UIA.UIA_E_TIMEOUT) throwIfFailed(result, call);
  return true;
}
