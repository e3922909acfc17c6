import type { LaunchedProcess, LaunchPort } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { windowsCommand } from '@terminator-kit/process';
import {
  descendantsOf,
  integerFrom,
  isRunning,
  openProcess,
  quoteArgument,
  startTimeOf,
  win,
  withProcess,
} from '@terminator-kit/win32';
import { win32 } from 'node:path';
import { ownerOf, storeIdOf } from '../session/owners.ts';
import { withShell } from '../shell/calls.ts';
import { listWindows } from '../windows/list.ts';
import { resolveApplication, resolveLocation, type Target } from './resolve-application.ts';

const CHROMIUM_FAMILY = /^(chrome|chromium|msedge|brave|vivaldi|opera|code)\.exe$/i;
const HANDLES_KEPT = 64;
/** As the default terminal it shows the window of a console program, and is no child of that. */
const TERMINAL = 'windowsterminal.exe';

/** Programs that only ask Windows to start another, which is then no child of theirs. */
const STAND_INS = new Map([
  ['calc.exe', ['calculatorapp.exe', 'calculator.exe', 'win32calc.exe']],
  ['wt.exe', [TERMINAL]],
  ['control.exe', ['explorer.exe', 'systemsettings.exe']],
]);

export class Launcher implements LaunchPort {
  readonly #env: NodeJS.ProcessEnv;
  /** The latest launches' processes, oldest first. */
  readonly #handles = new Set<number>();

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  environment(): NodeJS.ProcessEnv {
    return { ...this.#env };
  }

  async launch(application: string, args: readonly string[], progress: Progress): Promise<LaunchedProcess> {
    if (!application.trim()) throw new AutomationError('InvalidArgument', "The application's name is empty");
    const target = await resolveApplication(application, this.#env, progress);
    if (/\.(bat|cmd)$/i.test(target.file)) {
      const batch = windowsCommand(target.file, args, this.#env);
      return this.#start({ file: batch.file }, batch.args.join(' '), progress);
    }
    const switches = CHROMIUM_FAMILY.test(win32.basename(target.file))
      ? ['--force-renderer-accessibility']
      : [];
    return this.#start(target, [...args, ...switches].map(quoteArgument).join(' '), progress);
  }

  async open(location: string, progress: Progress): Promise<LaunchedProcess> {
    return this.#start(resolveLocation(location), '', progress);
  }

  close(): void {
    for (const handle of this.#handles) this.#forget(handle);
  }

  #start(target: Target, parameters: string, progress: Progress): Promise<LaunchedProcess> {
    const earlier = new Set(listWindows().map(({ handle }) => handle));
    return withShell(this.#env, async (shell) => {
      const started = await shell.act(0, 'execute', [target.file, parameters], progress);
      const pid = started?.pid ?? 0;
      const handle = pid && this.#hold(pid);
      const since = handle ? startTimeOf(handle) : 0n;
      const programs = [started?.executable ?? '', win32.basename(target.file)].map((name) =>
        name.toLowerCase(),
      );
      const aliases = programs.flatMap((name) => [name, ...(STAND_INS.get(name) ?? [])]);
      const { applicationId } = target;
      const isStoreApplication = (other: number): boolean =>
        applicationId !== undefined && withProcess(other, storeIdOf) === applicationId;
      // Where the shell names no process, all that is known of a document is that its window comes forward.
      const cameForward = (other: number): boolean =>
        !started &&
        !applicationId?.includes('!') &&
        listWindows().some((window) => window.pid === other && window.active && !earlier.has(window.handle));
      return {
        pid,
        get names(): string[] {
          const showsConsole = started?.inConsole && handle !== 0 && isRunning(handle);
          return listWindows().flatMap((window) => {
            const { processName } = ownerOf(window.pid);
            const name = processName.toLowerCase();
            const isConsole = showsConsole && name === TERMINAL && !earlier.has(window.handle);
            return isConsole || aliases.includes(name) ? processName : [];
          });
        },
        owns: (other) =>
          other === pid ||
          isStoreApplication(other) ||
          cameForward(other) ||
          (handle !== 0 && descendantsOf(pid, since).includes(other)),
        exit: () => {
          // Explorer has the shell open the window, and exits with 1. The shell's other windows are not that one.
          if (programs.includes('explorer.exe') && target.file.toLowerCase().endsWith('.exe'))
            return undefined;
          if (!this.#handles.has(handle)) return 0;
          return isRunning(handle) ? undefined : integerFrom((out) => win.GetExitCodeProcess(handle, out));
        },
        // The shell gives a program no stream that could be read.
        stderr: () => '',
      };
    });
  }

  #hold(pid: number): number {
    const handle = openProcess(pid);
    if (handle) this.#handles.add(handle);
    const [oldest = 0] = this.#handles;
    if (this.#handles.size > HANDLES_KEPT) this.#forget(oldest);
    return handle;
  }

  #forget(handle: number): void {
    this.#handles.delete(handle);
    win.CloseHandle(handle);
  }
}
