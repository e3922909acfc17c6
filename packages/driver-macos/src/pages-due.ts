import { type AppWindow, flatten } from '@terminator-kit/accessibility';
import { namesIn } from '@terminator-kit/core';
import { join } from 'node:path';
import type { System } from './native/system.ts';

/** Chromium switches its full tree on two seconds after it was last asked to. */
const PAGE_LAG_MS = 3000;

/** Chrome and Electron build a page's tree only some time after they are first read. */
export class PagesDue {
  readonly #system: System;
  readonly #dueBy = new Map<number, number>();

  constructor(system: System) {
    this.#system = system;
  }

  /** Whether a whole reading that gave these windows came too early. Tell it of shallow ones too. */
  isEarly(pid: number, windows: readonly AppWindow[]): boolean {
    if (windows.length === 0) return false;
    if (!this.#dueBy.has(pid))
      this.#dueBy.set(pid, this.#isChromium(pid) ? performance.now() + PAGE_LAG_MS : 0);
    if (performance.now() >= (this.#dueBy.get(pid) ?? 0)) return false;
    return !windows.some(({ node }) => flatten(node).some(({ page, childCount }) => page && childCount > 0));
  }

  /** Each product built on it ships it under its own name, such as `Electron Framework.framework`. */
  #isChromium(pid: number): boolean {
    const executable = this.#system.executableOf(pid);
    const frameworks = executable === undefined ? [] : namesIn(join(executable, '../../Frameworks'));
    return frameworks.some((name) => name.endsWith(' Framework.framework'));
  }
}
