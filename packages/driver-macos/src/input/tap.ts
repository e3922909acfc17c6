import {
  type HandInput,
  type KeyStroke,
  type Modifier,
  type MouseButton,
  type NamedKey,
  UNKNOWN_CHARACTER,
} from '@terminator-kit/accessibility';
import type { Listener } from '@terminator-kit/driver-host';
import koffi from 'koffi';
import type { Ref } from '../native/c-types.ts';
import {
  CGEventField,
  CGEventTapLocation,
  CGEventTapOptions,
  CGEventTapPlacement,
  CGEventType,
  CGMouseButton,
} from '../native/enums.ts';
import type { System } from '../native/system.ts';
import { ACCESSIBILITY, denied } from '../permissions.ts';
import { currentScale } from '../screen/displays.ts';
import { KEY_CODES, MODIFIER_FLAGS } from './key-codes.ts';
import { readLayout } from './layout.ts';

const BUTTONS: Record<number, [MouseButton, down: boolean]> = {
  [CGEventType.LeftMouseDown]: ['left', true],
  [CGEventType.LeftMouseUp]: ['left', false],
  [CGEventType.RightMouseDown]: ['right', true],
  [CGEventType.RightMouseUp]: ['right', false],
  [CGEventType.OtherMouseDown]: ['middle', true],
  [CGEventType.OtherMouseUp]: ['middle', false],
};
const MODIFIERS: Modifier[] = ['Ctrl', 'Alt', 'Shift', 'Win'];
const KEYPAD_ENTER = 0x4c;
const KEY_NAMES = new Map<number, NamedKey>([
  ...Object.entries(KEY_CODES).map(([name, code = 0]) => [code, name as NamedKey] as const),
  [KEYPAD_ENTER, 'Enter'],
]);

/** Opens an event tap, which may hold back the reserved key. Only for a child process: all input waits for it. */
export function openTap(system: System, reserved: string, emit: (input: HandInput) => void): Listener {
  const { c } = system;
  // Reading the layout turns the run loop, which the tap's own call must not do.
  const { withCommand } = system.scoped(() => readLayout(system));
  const caps = new Map(
    [...withCommand].flatMap(([cap, { code, shift }]) => (shift ? [] : [[code, cap] as const])),
  );
  const onEvent = (_proxy: Ref, type: number, event: Ref): Ref | null => {
    // The system switches off a tap that was once slow.
    if (type === CGEventType.TapDisabledByTimeout || type === CGEventType.TapDisabledByUserInput) {
      if (tap) c.CGEventTapEnable(tap, true);
      return event;
    }
    const input = translate(system, type, event, caps);
    if (input) emit(input);
    const stroke = input?.kind === 'key' ? input.stroke : undefined;
    return stroke && 'key' in stroke && stroke.key === reserved && stroke.modifiers.length === 0
      ? null
      : event;
  };
  const callback = koffi.register(
    onEvent,
    koffi.pointer(koffi.proto('void *', ['void *', 'int32_t', 'void *', 'void *'])),
  );
  const types = [...Object.keys(BUTTONS).map(Number), CGEventType.KeyDown, CGEventType.ScrollWheel];
  const mask = types.reduce((all, type) => all | (1 << type), 0);
  const tap = c.CGEventTapCreate(
    CGEventTapLocation.Session,
    CGEventTapPlacement.HeadInsert,
    CGEventTapOptions.Default,
    mask,
    callback as Ref,
    null,
  );
  if (!tap) throw denied(ACCESSIBILITY);
  system.scoped(() => {
    const source = system.own(c.CFMachPortCreateRunLoopSource(null, tap, 0));
    c.CFRunLoopAddSource(c.CFRunLoopGetCurrent(), source, c.kCFRunLoopDefaultMode);
  });
  return {
    pump: (ms) => system.scoped(() => system.turnRunLoop(ms / 1000)),
    close() {
      c.CFMachPortInvalidate(tap);
      c.CFRelease(tap);
    },
  };
}

function translate(
  system: System,
  type: number,
  event: Ref,
  caps: Map<number, string>,
): HandInput | undefined {
  const { c } = system;
  const [{ x, y }, scale, flags] = [
    c.CGEventGetLocation(event),
    currentScale(system),
    c.CGEventGetFlags(event),
  ];
  const at = { x: Math.floor(x * scale), y: Math.floor(y * scale) };
  const modifiers = MODIFIERS.filter((name) => flags & MODIFIER_FLAGS[name]);
  const field = (name: keyof typeof CGEventField): number =>
    c.CGEventGetIntegerValueField(event, CGEventField[name]);
  const [button, down = false] = BUTTONS[type] ?? [];
  if (button === 'middle' && field('MouseEventButtonNumber') !== CGMouseButton.Center) return undefined;
  if (button) return { kind: 'button', button, down, modifiers, at };
  if (type === CGEventType.ScrollWheel) {
    const [up, left] = [field('ScrollWheelEventDeltaAxis1'), field('ScrollWheelEventDeltaAxis2')];
    if (up === 0 && left === 0) return undefined;
    return { kind: 'wheel', direction: up > 0 ? 'up' : up < 0 ? 'down' : left > 0 ? 'left' : 'right', at };
  }
  const code = field('KeyboardEventKeycode');
  if (String(KEY_NAMES.get(code)) in MODIFIER_FLAGS) return undefined;
  return {
    kind: 'key',
    at,
    stroke: strokeOf(KEY_NAMES.get(code), caps.get(code), textOf(system, event), modifiers),
  };
}

function textOf({ c }: System, event: Ref): string {
  const [length, units] = [new BigUint64Array(1), new Uint16Array(4)];
  c.CGEventKeyboardGetUnicodeString(event, units.length, length, units);
  return String.fromCharCode(...units.subarray(0, Number(length[0])));
}

/** Option is for typing, as Shift is. A dead key types nothing yet. */
function strokeOf(
  key: NamedKey | undefined,
  cap: string | undefined,
  text: string,
  modifiers: Modifier[],
): KeyStroke {
  if (key) return { key, modifiers };
  const character = /^\P{C}$/u.test(text) ? text : UNKNOWN_CHARACTER;
  const isShortcut = modifiers.includes('Win') || modifiers.includes('Ctrl');
  return isShortcut ? { character: cap ?? character, modifiers } : { character, modifiers: [] };
}
