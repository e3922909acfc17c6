import {
  type ClipboardPort,
  type Driver,
  type Fate,
  type LaunchPort,
  type Overlay,
  type OverlayBox,
  type OverlayPort,
  type Owner,
} from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { Application } from './model/application.ts';
import { Display } from './model/display.ts';
import { inputPort } from './ports/input.ts';
import { screenPort } from './ports/screen.ts';
import { treePort } from './ports/tree.ts';
import { windowPort } from './ports/windows.ts';

/** Sets up a program that has just started: opens its windows, or fails to. */
type Program = (app: Application, args: readonly string[]) => void;

type Drawing = { boxes: readonly OverlayBox[] } | { banner: string };

const FIRST_PID = 1000;

/** A whole desktop in memory. The ports are what any driver has; the rest is for the test that scripts it. */
export class MemoryDriver implements Driver {
  readonly display = new Display();
  /** What the launcher can start, by name. A file or URL is opened by the one named `viewer`. */
  readonly programs = new Map<string, Program>();
  /** The overlays that are showing. */
  readonly shown = new Set<Drawing>();
  readonly #applications = new Map<number, Application>();

  /** Nothing ends with the display, so closing need not wait for the last input. */
  readonly private = false;
  readonly wayland = false;
  readonly pathKeys = [{ key: 'Tab', modifiers: [] }] as const;
  readonly tree = treePort(this.display, this.#applications);
  readonly input = inputPort(this.display, this.#applications);
  readonly windows = windowPort(this.display, this.#applications);
  readonly screen = screenPort(this.display);

  readonly overlays: OverlayPort = {
    showBoxes: (boxes) => this.#show({ boxes }),
    showBanner: (banner) => this.#show({ banner }),
  };

  readonly clipboard: ClipboardPort = {
    read: async () => this.display.clipboard,
    write: async (text, progress) => {
      progress.throwIfEnded();
      this.display.clipboard = text;
    },
  };

  readonly launcher: LaunchPort = {
    launch: async (name, args, progress) => {
      progress.throwIfEnded();
      const program = this.programs.get(name);
      if (!program) throw new AutomationError('LaunchFailed', `There is no program "${name}"`);
      const app = this.start(name);
      const { pid } = app.owner;
      program(app, args);
      return { pid, names: [name], owns: (other) => other === pid, exit: () => app.status, stderr: () => '' };
    },
    open: (target, progress) => this.launcher.launch('viewer', [target], progress),
    environment: () => ({}),
  };

  /** Starts an application that has no window yet. */
  start(name: string): Application {
    const pid = FIRST_PID + this.#applications.size;
    const app = new Application({ pid, processName: name, applicationName: name }, this.display);
    this.#applications.set(pid, app);
    return app;
  }

  ownerOf(pid: number): Owner {
    return { pid, processName: '', applicationName: '', ...this.#applications.get(pid)?.owner };
  }

  fateOf(pid: number): Fate {
    const status = this.#applications.get(pid)?.status;
    return { ended: status !== undefined, status };
  }

  mayShowTree(pid: number): boolean {
    return this.#applications.get(pid)?.accessible === true;
  }

  accessibilityHint({ processName }: Owner): string {
    return `Leave ${processName} accessible.`;
  }

  async close(): Promise<void> {
    for (const app of this.#applications.values()) app.exit('SIGTERM');
    this.display.heldButtons.clear();
    this.shown.clear();
  }

  #show(overlay: Drawing): Overlay {
    this.shown.add(overlay);
    return { close: () => void this.shown.delete(overlay) };
  }
}
