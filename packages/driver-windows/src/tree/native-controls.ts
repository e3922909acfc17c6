import type { ElementAction, TextSpan } from '@terminator-kit/accessibility';
import { memoryAt, WIN, win } from '@terminator-kit/win32';
import { classNameOf, hasStyle } from '../windows/facts.ts';
import { askWindow } from '../windows/messages.ts';

/** Past this many items, one request for a window's tree can hold its application up for many minutes. */
const MAX_ITEMS_AT_ONCE = 1000;
const ITEM_COUNTS = new Map<string, number>([
  ['syslistview32', WIN.LVM_GETITEMCOUNT],
  ['listbox', WIN.LB_GETCOUNT],
]);
const FORMS_CLASS = /^WindowsForms\d*\.([^.]+)\..*/;
/** LibreOffice's windows, where a sheet has a billion cells. */
const ENDLESS_CLASS = /^SAL(SUB)?FRAME$/;

/** The system's class of a control, on which Windows Forms builds its own. Empty for no window. */
function kindOf(handle: number): string {
  return handle ? classNameOf(handle).replace(FORMS_CLASS, '$1').toLowerCase() : '';
}

export function isTooLargeForOneRequest(window: number): boolean {
  const controls: number[] = [];
  win.EnumChildWindows(window, (handle) => controls.push(handle), 0);
  return (
    ENDLESS_CLASS.test(classNameOf(window)) ||
    controls.some((handle) => {
      const message = ITEM_COUNTS.get(kindOf(handle));
      return message !== undefined && askWindow(handle, message) > MAX_ITEMS_AT_ONCE;
    })
  );
}

/** Undefined for any other control than a Win32 field. */
export function isMultiLine(handle: number): boolean | undefined {
  return /^(rich)?edit/.test(kindOf(handle)) ? hasStyle(handle, WIN.ES_MULTILINE) : undefined;
}

/** Only a Win32 field tells the length of a password; others give its text as empty, whatever it holds. */
export function fieldLength(handle: number): number | undefined {
  return isMultiLine(handle) === undefined ? undefined : askWindow(handle, WIN.WM_GETTEXTLENGTH);
}

/** A rich field counts its line breaks in another way than its text shows them, so this is for plain ones. */
export function fieldSelection(handle: number): TextSpan | undefined {
  if (kindOf(handle) !== 'edit') return undefined;
  const address = win.GlobalAlloc(WIN.GMEM_FIXED, 8);
  try {
    askWindow(handle, WIN.EM_GETSEL, address, address + 4);
    const ends = memoryAt(address, 8);
    return { start: ends.readUInt32LE(0), end: ends.readUInt32LE(4) };
  } finally {
    win.GlobalFree(address);
  }
}

/** Moves the selection of a plain field. False for any other control or action. */
export function selectInField(handle: number, action: ElementAction): boolean {
  if (kindOf(handle) !== 'edit') return false;
  const length = (): number => askWindow(handle, WIN.WM_GETTEXTLENGTH);
  if (action.kind === 'selectSpan') askWindow(handle, WIN.EM_SETSEL, action.span.start, action.span.end);
  else if (action.kind === 'selectText') askWindow(handle, WIN.EM_SETSEL, 0, -1);
  else if (action.kind === 'caretToEnd') askWindow(handle, WIN.EM_SETSEL, length(), length());
  else return false;
  return true;
}

/** Invoked, such a button would keep all of UI Automation waiting for as long as its dialog is open. */
export function postFormsClick(handle: number): boolean {
  if (kindOf(handle) !== 'button' || !FORMS_CLASS.test(classNameOf(handle))) return false;
  return !hasStyle(handle, WIN.WS_DISABLED) && win.PostMessageW(handle, WIN.BM_CLICK, 0, 0) !== 0;
}
