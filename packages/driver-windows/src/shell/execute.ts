import { AutomationError } from '@terminator-kit/core';
import { sizeOf, Struct, WIN, win } from '@terminator-kit/win32';
import { withString } from '../com/values.ts';
import { executableOf } from '../session/owners.ts';

export interface Started {
  pid: number;
  executable: string;
  inConsole: boolean;
}

const REASONS = new Map<number, string>([
  [WIN.ERROR_FILE_NOT_FOUND, 'it was not found'],
  [WIN.ERROR_PATH_NOT_FOUND, 'it was not found'],
  [WIN.ERROR_ACCESS_DENIED, 'access is denied'],
  [WIN.ERROR_NO_ASSOCIATION, 'no application is set to open it'],
  [WIN.ERROR_BAD_EXE_FORMAT, 'it is no program, and no application is set to open it'],
  [WIN.ERROR_CANCELLED, 'the request for elevation was declined'],
]);

/**
 * Opens `file` as Explorer would. Gives nothing when a running program or a system service took it over. The
 * process's handle stays open until this one ends, so that its id and exit code last until the caller has its own.
 */
export function execute(file: string, parameters: string): Started | undefined {
  return withString(file, (lpFile) =>
    withString(parameters, (lpParameters) => {
      const request = new Struct('SHELLEXECUTEINFOW', {
        cbSize: sizeOf('SHELLEXECUTEINFOW'),
        fMask: WIN.SEE_MASK_NOCLOSEPROCESS | WIN.SEE_MASK_NOASYNC | WIN.SEE_MASK_FLAG_NO_UI,
        lpFile,
        lpParameters: parameters ? lpParameters : 0,
        nShow: WIN.SW_SHOWNORMAL,
      });
      if (!win.ShellExecuteExW(request.bytes)) {
        const code = win.GetLastError();
        throw new AutomationError(
          'LaunchFailed',
          `Cannot start ${file}: ${REASONS.get(code) ?? `Windows error ${code}`}`,
        );
      }
      const handle = request.get('hProcess');
      return handle
        ? { pid: win.GetProcessId(handle), executable: executableOf(handle), inConsole: runsInConsole(file) }
        : undefined;
    }),
  );
}

/** For a program with windows of its own, the upper half holds a version of Windows. */
function runsInConsole(file: string): boolean {
  const kind = win.SHGetFileInfoW(file, 0, null, 0, WIN.SHGFI_EXETYPE);
  return kind === WIN.IMAGE_NT_SIGNATURE || kind === WIN.IMAGE_DOS_SIGNATURE;
}
