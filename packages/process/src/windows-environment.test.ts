import { completeWindowsEnvironment } from './windows-environment.ts';

test('what an MCP client leaves out is made up from what it gives', () => {
  const given = {
    SYSTEMROOT: 'D:\\Win',
    SYSTEMDRIVE: 'D:',
    PROGRAMFILES: 'D:\\Program Files',
    TEMP: 'D:\\t',
  };
  expect(completeWindowsEnvironment(given)).toMatchObject({
    ...given,
    PATHEXT: expect.stringMatching(/^\.COM;\.EXE;\.BAT;\.CMD;/),
    ComSpec: 'D:\\Win\\System32\\cmd.exe',
    windir: 'D:\\Win',
    TMP: 'D:\\t',
    ProgramData: 'D:\\ProgramData',
    'ProgramFiles(x86)': 'D:\\Program Files (x86)',
  });
});

test('what is set stays, under its own spelling, unless it finds no program', () => {
  const own = { SystemRoot: 'C:\\W', COMSPEC: 'mine', WINDIR: 'w', os: 'o', PathExt: '.exe;.py' };
  expect(completeWindowsEnvironment(own)).toEqual(own);
  expect(completeWindowsEnvironment({ PathExt: '.CPL' })).toEqual({
    OS: 'Windows_NT',
    PATHEXT: expect.stringMatching(/;\.EXE;.*;\.CPL$/),
  });
});

test("PowerShell 7's module folders are left out, and all others kept", () => {
  const kept = ['C:\\Program Files\\WindowsPowerShell\\Modules', 'D:\\our modules'];
  const seven = [
    'C:\\Users\\Zoë\\Documents\\PowerShell\\Modules',
    'c:\\program files\\powershell\\7\\Modules',
    'C:\\Program Files\\WindowsApps\\Microsoft.PowerShell_7.5.0.0_x64__8wekyb3d8bbwe\\Modules',
  ];
  const modules = (folders) => completeWindowsEnvironment({ PSModulePath: folders.join(';') }).PSModulePath;
  expect([modules([...seven, ...kept]), modules(seven)]).toEqual([kept.join(';'), undefined]);
});
