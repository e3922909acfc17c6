import which from 'which';

interface Plan {
  /** Undefined where none is installed. */
  calculator: string | undefined;
  editor: string | undefined;
  saveKeys: string;
}

const LINUX_CALCULATORS = ['galculator', 'gnome-calculator', 'kcalc'];
const LINUX_EDITORS = ['mousepad', 'gnome-text-editor', 'gedit', 'kwrite', 'xed', 'pluma'];

export function planForThisSystem(): Plan {
  if (process.platform === 'win32')
    return { calculator: 'calc.exe', editor: 'notepad.exe', saveKeys: 'Ctrl+S' };
  if (process.platform === 'darwin')
    return { calculator: 'Calculator', editor: 'TextEdit', saveKeys: 'Cmd+S' };
  const installed = (names: string[]): string | undefined =>
    names.find((name) => which.sync(name, { nothrow: true }));
  return { calculator: installed(LINUX_CALCULATORS), editor: installed(LINUX_EDITORS), saveKeys: 'Ctrl+S' };
}
