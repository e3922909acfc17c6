import type { AppWindow, Owner } from '@terminator-kit/accessibility';
import { hasCode, type Progress } from '@terminator-kit/core';
import type { DriverHost } from '@terminator-kit/driver-host';
import { basename } from 'node:path';
import type { AxCalls, Context } from './ax/calls.ts';
import type { HostCalls } from './host-calls.ts';
import type { System } from './native/system.ts';
import { PagesDue } from './pages-due.ts';
import { ACCESSIBILITY, requirePermission } from './permissions.ts';
import { currentScale } from './screen/displays.ts';
import { WindowList } from './windows/window-list.ts';
import {
  belongsToApplication,
  Level,
  runningApplication,
  windowsOffScreen,
  windowsOnScreen,
} from './windows/window-server.ts';

const RETRY_MS = 50;
const PAGE_POLL_MS = 200;

type Rest<Name extends keyof AxCalls> = AxCalls[Name] extends (
  context: Context,
  ...rest: infer Args
) => unknown
  ? Args
  : never;

/** The running applications, and the way to them through the host's process. */
export class Applications {
  readonly system: System;
  readonly windowList: WindowList;
  readonly #host: DriverHost<HostCalls>;
  readonly #pagesDue: PagesDue;
  /** Kept for the message that an application has exited. */
  readonly #names = new Map<number, string>();
  readonly #retries = new Set<{ pid: number; since: number }>();

  constructor(system: System, host: DriverHost<HostCalls>) {
    this.system = system;
    this.windowList = new WindowList(system);
    this.#host = host;
    this.#pagesDue = new PagesDue(system);
  }

  /** Those with a window showing, and those in the Dock whose windows may be minimized or hidden. */
  list(): Owner[] {
    const { system } = this;
    requirePermission(system, ACCESSIBILITY);
    const showing = windowsOnScreen(system).filter(belongsToApplication);
    const resting = windowsOffScreen(system).filter(({ level }) => level === Level.normal);
    const inDock = [...new Set(resting.map(({ pid }) => pid))].filter(
      (pid) => runningApplication(system, pid).regular,
    );
    return [...new Set([...showing.map(({ pid }) => pid), ...inDock])].map((pid) => this.ownerOf(pid));
  }

  ownerOf(pid: number): Owner {
    const executable = this.system.executableOf(pid);
    if (executable) this.#names.set(pid, basename(executable));
    const processName = this.#names.get(pid) ?? '';
    return { pid, processName, applicationName: runningApplication(this.system, pid).name ?? processName };
  }

  async windows(pid: number, deep: boolean, progress: Progress): Promise<AppWindow[]> {
    for (;;) {
      const windows = this.windowList.adopt(pid, await this.read(pid, 'topLevels', [deep], progress));
      if (!this.#pagesDue.isEarly(pid, windows) || !deep) return windows;
      await progress.sleep(PAGE_POLL_MS);
    }
  }

  /** Asks again after each messaging timeout, until `progress` ends. */
  async read<Name extends keyof AxCalls>(
    pid: number,
    method: Name,
    args: Rest<Name>,
    progress: Progress,
  ): Promise<ReturnType<HostCalls[Name]>> {
    const retry = { pid, since: performance.now() };
    try {
      for (;;) {
        try {
          return await this.#host.read(pid, method, this.#arguments(pid, args), progress);
        } catch (error) {
          if (!hasCode(error, 'ApplicationNotResponding')) throw error;
        }
        this.#retries.add(retry);
        await progress.sleep(RETRY_MS);
      }
    } finally {
      this.#retries.delete(retry);
    }
  }

  act<Name extends keyof AxCalls>(
    pid: number,
    method: Name,
    args: Rest<Name>,
    progress: Progress,
  ): Promise<ReturnType<HostCalls[Name]>> {
    return this.#host.act(pid, method, this.#arguments(pid, args), progress);
  }

  silenceMs(pid: number): number {
    const retries = [...this.#retries].filter((retry) => retry.pid === pid);
    return Math.max(this.#host.silenceMs(pid), ...retries.map(({ since }) => performance.now() - since));
  }

  #arguments<Name extends keyof AxCalls>(pid: number, args: Rest<Name>): Parameters<HostCalls[Name]> {
    const context: Context = { owner: this.ownerOf(pid), scale: currentScale(this.system) };
    const all: unknown[] = [context, ...args];
    return all as Parameters<HostCalls[Name]>;
  }
}
