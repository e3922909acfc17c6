import type { Rect } from '@terminator-kit/accessibility';
import type { Ref } from '../native/c-types.ts';
import type { System } from '../native/system.ts';
import { createString, readArray, readNumber, readString } from '../native/values.ts';
import { CGWindowListOption, NSApplicationActivationPolicy } from '../native/enums.ts';

/** CGWindowLevel.h */
export const Level = { normal: 0, modalPanel: 8, dock: 20, mainMenu: 24, popUpMenu: 101, screenSaver: 1000 };

/** A window as the window server has it. Nothing here waits on an application. */
export interface ServerWindow {
  handle: number;
  pid: number;
  ownerName: string;
  /** Empty without the Screen Recording permission. */
  title: string;
  level: number;
  /** In points. */
  frame: Rect;
  onScreen: boolean;
}

/** Topmost first. */
export function windowsOnScreen(system: System): ServerWindow[] {
  return copyWindows(system, CGWindowListOption.OptionOnScreenOnly);
}

/** Minimized, hidden, on another Space, or one of the many that applications keep and never show. */
export function windowsOffScreen(system: System): ServerWindow[] {
  return copyWindows(system, CGWindowListOption.OptionAll).filter(({ onScreen }) => !onScreen);
}

/** The levels from the Dock's up hold the system's own windows, many of them clear and as large as the screen. */
export function belongsToApplication({ level }: ServerWindow): boolean {
  return level >= Level.normal && (level < Level.dock || level === Level.popUpMenu);
}

function copyWindows(system: System, option: number): ServerWindow[] {
  const { c } = system;
  const describe = (entry: Ref): ServerWindow[] => {
    const number = (key: Ref): number | undefined => readNumber(system, c.CFDictionaryGetValue(entry, key));
    const text = (key: Ref): string => readString(system, c.CFDictionaryGetValue(entry, key)) ?? '';
    const [bounds, sides] = [c.CFDictionaryGetValue(entry, c.kCGWindowBounds), new Float64Array(4)];
    if (bounds) c.CGRectMakeWithDictionaryRepresentation(bounds, sides);
    const [x = 0, y = 0, width = 0, height = 0] = sides;
    if (width <= 1 || height <= 1 || number(c.kCGWindowAlpha) === 0) return [];
    return [
      {
        handle: number(c.kCGWindowNumber) ?? 0,
        pid: number(c.kCGWindowOwnerPID) ?? 0,
        ownerName: text(c.kCGWindowOwnerName),
        title: text(c.kCGWindowName),
        level: number(c.kCGWindowLayer) ?? 0,
        frame: { x, y, width, height },
        onScreen: number(c.kCGWindowIsOnscreen) === 1,
      },
    ];
  };
  return system.scoped(() => {
    const list = system.own(
      c.CGWindowListCopyWindowInfo(option | CGWindowListOption.ExcludeDesktopElements, 0),
    );
    return readArray(system, list).flatMap(describe);
  });
}

/** The application that keys go to. The newer frontmostApplication changes only while a run loop runs. */
export function frontPid(system: System): number | undefined {
  return system.scoped(() => {
    const active = system.send(system.send('NSWorkspace', 'sharedWorkspace'), 'activeApplication');
    const key = createString(system, 'NSApplicationProcessIdentifier');
    return active ? readNumber(system, system.c.CFDictionaryGetValue(active, key)) : undefined;
  });
}

export function runningApplication(system: System, pid: number): { name?: string; regular: boolean } {
  return system.scoped(() => {
    const running = system.send('NSRunningApplication', 'runningApplicationWithProcessIdentifier:', pid);
    if (!running) return { regular: false };
    const name = readString(system, system.send(running, 'localizedName'));
    return {
      name,
      regular: system.send(running, 'activationPolicy') === NSApplicationActivationPolicy.Regular,
    };
  });
}
