import { existsSync } from 'node:fs';
import { win32 } from 'node:path';

const USUAL_EXTENSIONS = '.COM;.EXE;.BAT;.CMD;.VBS;.VBE;.JS;.JSE;.WSF;.WSH;.MSC';
/** Where PowerShell 7 keeps the user's modules, everybody's, and its own when it was installed in the usual way. */
const POWERSHELL_7_MODULES = /\\(PowerShell(\\\d[^\\]*)?|Microsoft\.PowerShell[^\\]*)\\Modules\\?$/i;

/**
 * An environment that Windows' programs work in. An MCP client hands its server only a dozen variables, and without
 * PATHEXT PowerShell finds no program. Only the system's own are made up: the user's were withheld on purpose.
 */
export function completeWindowsEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const complete = { ...env };
  const spellings = (name: string): string[] =>
    Object.keys(complete)
      .filter((key) => key.toUpperCase() === name.toUpperCase())
      .sort();
  const get = (name: string): string | undefined => complete[spellings(name)[0] ?? name];
  const set = (name: string, value: string | undefined): void => {
    for (const key of spellings(name)) Reflect.deleteProperty(complete, key);
    if (value) complete[name] = value;
  };
  const [root, drive, programs] = [get('SystemRoot'), get('SystemDrive'), get('ProgramFiles')];
  const usual = {
    windir: root,
    ComSpec: root && win32.join(root, 'System32', 'cmd.exe'),
    TMP: get('TEMP'),
    OS: 'Windows_NT',
    ProgramData: drive && `${drive}\\ProgramData`,
    ALLUSERSPROFILE: drive && `${drive}\\ProgramData`,
    ProgramW6432: programs,
    'ProgramFiles(x86)': programs && `${programs} (x86)`,
  };
  for (const [name, value] of Object.entries(usual)) if (!get(name)) set(name, value);
  // A PowerShell on the way here has turned none into ".CPL".
  const extensions = get('PATHEXT')?.split(';') ?? [];
  if (!extensions.some((extension) => extension.toUpperCase() === '.EXE'))
    set('PATHEXT', [USUAL_EXTENSIONS, ...extensions].filter(Boolean).join(';'));
  // Windows PowerShell would load these in the place of its own, and lose cmdlets. PowerShell 7 adds them again.
  const modules = get('PSModulePath')?.split(';') ?? [];
  if (modules.some(isOfPowerShell7))
    set('PSModulePath', modules.filter((folder) => !isOfPowerShell7(folder)).join(';'));
  return complete;
}

function isOfPowerShell7(folder: string): boolean {
  return POWERSHELL_7_MODULES.test(folder) || existsSync(win32.join(folder, '..', 'pwsh.exe'));
}
