import { WIN, win } from '@terminator-kit/win32';
import { keyEvent, mouseEvent } from './events.ts';

const DOWN = 0x8000;
/** Each with whether it is an extended key. */
const MODIFIERS = [
  [WIN.VK_LSHIFT, false],
  [WIN.VK_RSHIFT, false],
  [WIN.VK_LCONTROL, false],
  [WIN.VK_RCONTROL, true],
  [WIN.VK_LMENU, false],
  [WIN.VK_RMENU, true],
  [WIN.VK_LWIN, true],
  [WIN.VK_RWIN, true],
] as const;
const OPEN_MENUS: readonly number[] = [WIN.VK_LMENU, WIN.VK_RMENU, WIN.VK_LWIN, WIN.VK_RWIN];
/** No key has this code. Pressed in between, it keeps the release of Alt or Win from opening a menu. */
const UNASSIGNED_KEY = 0xe8;
/** Both name the physical buttons, swapped or not. */
const BUTTONS = [
  [WIN.VK_LBUTTON, WIN.MOUSEEVENTF_LEFTUP],
  [WIN.VK_MBUTTON, WIN.MOUSEEVENTF_MIDDLEUP],
  [WIN.VK_RBUTTON, WIN.MOUSEEVENTF_RIGHTUP],
] as const;

const isDown = (key: number): boolean => (win.GetAsyncKeyState(key) & DOWN) !== 0;

/** The events that let go of the modifiers which are down. A held key repeats, so they go with every stroke. */
export function modifierReleases(): Buffer[] {
  const held = MODIFIERS.filter(([key]) => isDown(key));
  const masks = held.some(([key]) => OPEN_MENUS.includes(key)) ? [0, WIN.KEYEVENTF_KEYUP] : [];
  return [
    ...masks.map((flags) => keyEvent(UNASSIGNED_KEY, 0, flags)),
    ...held.map(([key, extended]) =>
      keyEvent(
        key,
        win.MapVirtualKeyExW(key, WIN.MAPVK_VK_TO_VSC, win.GetKeyboardLayout(0)),
        WIN.KEYEVENTF_KEYUP | (extended ? WIN.KEYEVENTF_EXTENDEDKEY : 0),
      ),
    ),
  ];
}

/** The same for the buttons, less those whose release is in `ours`. */
export function buttonReleases(ours: readonly number[]): Buffer[] {
  return BUTTONS.filter(([key, up]) => isDown(key) && !ours.includes(up)).map(([, up]) => mouseEvent(up));
}

export function isCapsLockOn(): boolean {
  return (win.GetKeyState(WIN.VK_CAPITAL) & 1) !== 0;
}
