import which from 'which';

export interface Plan {
  /** Undefined where none is installed. */
  calculator: string | undefined;
  editor: string | undefined;
  saveKeys: string;
  /** What opens a file dialog, on a system whose driver has not met the real thing. */
  dialogKeys?: string;
}

const LINUX_CALCULATORS = ['galculator', 'gnome-calculator', 'kcalc'];
const LINUX_EDITORS = ['mousepad', 'gnome-text-editor', 'gedit', 'kwrite', 'xed', 'pluma'];

export function planForThisSystem(): Plan {
  if (process.platform === 'win32')
    return { calculator: 'calc.exe', editor: 'notepad.exe', saveKeys: 'Ctrl+S', dialogKeys: 'Ctrl+O' };
  if (process.platform === 'darwin')
    return { calculator: 'Calculator', editor: 'TextEdit', saveKeys: 'Cmd+S', dialogKeys: 'Cmd+Alt+Shift+S' };
  const installed = (names: string[]): string | undefined =>
    names.find((name) => which.sync(name, { nothrow: true }));
  return { calculator: installed(LINUX_CALCULATORS), editor: installed(LINUX_EDITORS), saveKeys: 'Ctrl+S' };
}
