import {
  type HandInput,
  type KeyStroke,
  type Modifier,
  type MouseButton,
  type Point,
  UNKNOWN_CHARACTER,
} from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import type { Listener } from '@terminator-kit/driver-host';
import { lastingCallback, memoryAt, sizeOf, Struct, WIN, win } from '@terminator-kit/win32';
import { usePhysicalPixels } from '../screen/monitors.ts';
import { isCapsLockOn } from './held.ts';
import { keyNamedBy } from './keyboard.ts';

const BUTTONS: Record<number, [MouseButton, down: boolean]> = {
  [WIN.WM_LBUTTONDOWN]: ['left', true],
  [WIN.WM_LBUTTONUP]: ['left', false],
  [WIN.WM_MBUTTONDOWN]: ['middle', true],
  [WIN.WM_MBUTTONUP]: ['middle', false],
  [WIN.WM_RBUTTONDOWN]: ['right', true],
  [WIN.WM_RBUTTONUP]: ['right', false],
};
const MODIFIERS: [Modifier, number[]][] = [
  ['Ctrl', [WIN.VK_LCONTROL, WIN.VK_RCONTROL]],
  ['Alt', [WIN.VK_LMENU, WIN.VK_RMENU]],
  ['Shift', [WIN.VK_LSHIFT, WIN.VK_RSHIFT]],
  ['Win', [WIN.VK_LWIN, WIN.VK_RWIN]],
];
/** Without it, asking what a key types would use up the accent that a dead key has begun. */
const KEEP_KEYBOARD_STATE = 4;
const [DOWN, TOGGLED] = [0x80, 1];

/** Sets the low-level hooks for keyboard and pointer. Only for a child process: all input waits for them. */
export function setHooks(reserved: string, emit: (input: HandInput) => void): Listener {
  usePhysicalPixels();
  const hooks = [
    setHook(WIN.WH_MOUSE_LL, (message, address) => {
      const input = message === WIN.WM_MOUSEMOVE ? undefined : pointerInput(message, address);
      if (input) emit(input);
      return false;
    }),
    setHook(WIN.WH_KEYBOARD_LL, (message, address) => {
      const stroke = strokeOf(new Struct('KBDLLHOOKSTRUCT', memoryAt(address, sizeOf('KBDLLHOOKSTRUCT'))));
      const isDown = message === WIN.WM_KEYDOWN || message === WIN.WM_SYSKEYDOWN;
      if (stroke && isDown) emit({ kind: 'key', stroke, at: pointerPosition() });
      return (
        stroke !== undefined && 'key' in stroke && stroke.key === reserved && stroke.modifiers.length === 0
      );
    }),
  ];
  const message = new Struct('MSG');
  return {
    pump(ms) {
      win.MsgWaitForMultipleObjects(0, null, 0, ms, WIN.QS_SENDMESSAGE);
      // The hooks are called from inside this.
      while (win.PeekMessageW(message.bytes, 0, 0, 0, WIN.PM_REMOVE));
    },
    close: () => hooks.forEach((hook) => win.UnhookWindowsHookEx(hook)),
  };
}

/** `swallows` says whether the event is kept from the applications. */
function setHook(kind: number, swallows: (message: number, address: number) => boolean): number {
  const procedure = lastingCallback('HOOKPROC', (code = 0, message = 0, address = 0) =>
    code === WIN.HC_ACTION && swallows(message, address) ? 1 : win.CallNextHookEx(0, code, message, address),
  );
  const hook = win.SetWindowsHookExW(kind, procedure, win.GetModuleHandleW(null), 0);
  if (hook) return hook;
  throw new AutomationError(
    'PermissionDenied',
    `Windows refused to show the input (error ${win.GetLastError()})`,
  );
}

function heldModifiers(): Modifier[] {
  return MODIFIERS.flatMap(([name, keys]) => (keys.some((key) => win.GetAsyncKeyState(key) < 0) ? name : []));
}

function pointerPosition(): Point {
  const point = new Struct('POINT');
  win.GetCursorPos(point.bytes);
  return { x: point.get('x'), y: point.get('y') };
}

function pointerInput(message: number, address: number): HandInput | undefined {
  const event = new Struct('MSLLHOOKSTRUCT', memoryAt(address, sizeOf('MSLLHOOKSTRUCT')));
  const at = { x: event.get('pt.x'), y: event.get('pt.y') };
  const [button, down = false] = BUTTONS[message] ?? [];
  if (button) return { kind: 'button', button, down, modifiers: heldModifiers(), at };
  const isForward = event.get('mouseData') > 0;
  if (message === WIN.WM_MOUSEWHEEL) return { kind: 'wheel', direction: isForward ? 'up' : 'down', at };
  return message === WIN.WM_MOUSEHWHEEL
    ? { kind: 'wheel', direction: isForward ? 'right' : 'left', at }
    : undefined;
}

function strokeOf(event: Struct<'KBDLLHOOKSTRUCT'>): KeyStroke | undefined {
  const [code, scan] = [event.get('vkCode'), event.get('scanCode')];
  // Text that a program or a touch keyboard sends, a UTF-16 unit at a time.
  if (code === WIN.VK_PACKET)
    return { character: String.fromCharCode(scan).replace(/\p{Cs}/u, UNKNOWN_CHARACTER), modifiers: [] };
  if (code === WIN.VK_CAPITAL || MODIFIERS.some(([, keys]) => keys.includes(code))) return undefined;
  const modifiers = heldModifiers();
  const key = keyNamedBy(code);
  if (key) return { key, modifiers };
  // Ctrl and Alt together are AltGr, wherever the layout gives them a character.
  const types = !modifiers.includes('Win') && modifiers.includes('Ctrl') === modifiers.includes('Alt');
  const typed = types ? characterOf(code, scan, modifiers) : undefined;
  if (typed) return { character: typed, modifiers: [] };
  // The codes of letters and digits are their Latin capitals under every layout.
  const cap = /[A-Z\d]/.exec(String.fromCharCode(code))?.[0] ?? characterOf(code, scan, []);
  return cap === undefined ? undefined : { character: cap.toLowerCase(), modifiers };
}

function characterOf(code: number, scan: number, modifiers: readonly Modifier[]): string | undefined {
  const state = Buffer.alloc(256);
  if (modifiers.includes('Shift')) state[WIN.VK_SHIFT] = DOWN;
  if (modifiers.includes('Ctrl')) state[WIN.VK_CONTROL] = state[WIN.VK_MENU] = DOWN;
  if (isCapsLockOn()) state[WIN.VK_CAPITAL] = TOGGLED;
  const layout = win.GetKeyboardLayout(win.GetWindowThreadProcessId(win.GetForegroundWindow(), null));
  const units = Buffer.alloc(16);
  const count = win.ToUnicodeEx(code, scan, state, units, units.length / 2, KEEP_KEYBOARD_STATE, layout);
  if (count < 0 || count > 1) return UNKNOWN_CHARACTER;
  return /\P{Cc}/u.exec(units.toString('utf16le', 0, 2 * count))?.[0];
}
