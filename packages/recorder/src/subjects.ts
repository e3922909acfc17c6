import type { HandInput, LaunchedProcess, NativeWindow, Owner } from '@terminator-kit/accessibility';
import type { Progress } from '@terminator-kit/core';
import { accessibleOwners, type Desktop, ownersNamed, ownersWithWindows } from '@terminator-kit/desktop';
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { plainStep, type Step } from './steps.ts';

/** Launchers, panels and terminals. A first click on one is on the way to an application. They can still be named. */
const ON_THE_WAY = new RegExp(
  `^(?:${[
    'gnome-shell|gjs|plasmashell|krunner|kwin.*|cinnamon|nemo-desktop|(?:xfce4|mate|lxqt|budgie)-panel|lxpanel|xfdesktop',
    'xfce4-appfinder|rofi|dmenu|tint2|polybar|plank|ulauncher|openbox|i3bar',
    '.*terminal.*|.*term|konsole|kitty|alacritty|foot|tilix|ptyxis|kgx|ghostty|wezterm.*|u?rxvt|iterm2',
    'conhost|openconsole|cmd|powershell|pwsh|startmenuexperiencehost|searchhost|searchapp|shellexperiencehost',
    'dock|spotlight|systemuiserver|controlcenter|raycast|alfred',
  ].join('|')})(?:\\.exe)?$`,
  'i',
);
/** Explorer draws the desktop and the task bar, as well as folders. */
const SHELL_CLASSES = ['Shell_TrayWnd', 'Shell_SecondaryTrayWnd', 'Progman', 'WorkerW'];

export function isOnTheWay({ processName }: Owner): boolean {
  return ON_THE_WAY.test(processName);
}

/** Decides whose input is recorded: the named applications, or else the first that is clicked. */
export class Subjects {
  readonly recorded = new Map<number, Owner>();
  readonly #desktop: Desktop;
  readonly #names: string[];
  readonly #launches: LaunchedProcess[] = [];
  /** What needs no step to open it. */
  readonly #open: Set<number>;
  readonly #aroundUs: number[];
  /** The terminal that we were started in. */
  readonly #ownWindow: number | undefined;

  constructor(desktop: Desktop, names: readonly string[]) {
    this.#desktop = desktop;
    this.#names = [...names];
    this.#open = new Set(ownersWithWindows(desktop).map(({ pid }) => pid));
    this.#aroundUs = [process.pid, ...(desktop.driver.originOf?.(process.pid).ancestors ?? [])];
    const isOurs = (pid: number): boolean =>
      this.#aroundUs.includes(pid) && isOnTheWay(desktop.driver.ownerOf(pid));
    this.#ownWindow = desktop.driver.windows.list().find(({ active, pid }) => active && isOurs(pid))?.handle;
  }

  /** No application has been named or clicked yet. */
  get undecided(): boolean {
    return this.#names.length === 0 && this.recorded.size === 0;
  }

  /** Takes in the named applications that are running, and gives the other names. */
  async absent(progress: Progress): Promise<string[]> {
    const desktop = this.#desktop;
    // Wayland may list no windows.
    const owners = desktop.driver.wayland
      ? await accessibleOwners(desktop, progress)
      : ownersWithWindows(desktop);
    const found = this.#names.map((name) => ownersNamed(name, owners));
    for (const owner of found.flat()) this.addOpen(owner);
    return this.#names.filter((_, at) => found[at]?.length === 0);
  }

  addLaunch(launched: LaunchedProcess): void {
    this.#launches.push(launched);
  }

  addOpen(owner: Owner): void {
    this.#open.add(owner.pid);
    this.recorded.set(owner.pid, owner);
  }

  /** Whether the window's application is, or may yet be, recorded. */
  mayBe(window: NativeWindow, windows: readonly NativeWindow[]): boolean {
    const { pid, popup, className, parentHandle } = window;
    if (this.recorded.has(pid)) return true;
    if (popup || pid <= 0) return false;
    const owner = this.#desktop.driver.ownerOf(pid);
    if (this.undecided)
      return !this.#aroundUs.includes(pid) && !isOnTheWay(owner) && !SHELL_CLASSES.includes(className);
    // A portal shows an application's file dialog from a process of its own.
    const parent = windows.find(({ handle }) => handle === parentHandle);
    if (parent && this.recorded.has(parent.pid)) return Boolean(this.#open.add(pid));
    // A longer name that only begins alike counts only while nothing has the very name.
    const rivals = [owner, ...this.recorded.values()];
    return (
      this.#launches.some((launched) => launched.owns(pid)) ||
      this.#names.some((name) =>
        ownersNamed(name, [...rivals, ...ownersWithWindows(this.#desktop)]).includes(owner),
      )
    );
  }

  /** Input to the recorder's terminal, or the key that stops it in an editor's built-in one. */
  isForUs({ handle, pid }: NativeWindow, input: HandInput): boolean {
    const stops =
      input.kind === 'key' && isDeepStrictEqual(input.stroke, { character: 'c', modifiers: ['Ctrl'] });
    return handle === this.#ownWindow || (stops && this.#aroundUs.includes(pid));
  }

  /** Takes input to a window, and gives whether it is recorded, with the step that opens its application if it is new. */
  admit(
    window: NativeWindow,
    windows: readonly NativeWindow[],
    isClick: boolean,
  ): { opening?: Step } | undefined {
    const { pid } = window;
    if (this.recorded.has(pid)) return {};
    // Keys alone choose only an application that was opened for the recording.
    if (!this.mayBe(window, windows) || (this.undecided && !isClick && this.#open.has(pid))) return undefined;
    const owner = this.#desktop.driver.ownerOf(pid);
    const origin = this.#desktop.driver.originOf?.(pid);
    const isOpened = this.#open.has(pid) || origin?.ancestors.some((above) => this.recorded.has(above));
    if (this.undecided) this.#names.push(owner.processName);
    this.recorded.set(pid, owner);
    return isOpened ? {} : { opening: openingOf(owner, origin) };
  }
}

export function openStep(application: string, args: readonly string[], warnings: string[] = []): Step {
  const call = { app_name: application, arguments: args.length > 0 ? args : undefined };
  return plainStep(
    'open_application',
    call,
    basename(application),
    `open ${[application, ...args].join(' ')}`,
    { warnings },
  );
}

/** Of a command line only the files and addresses are kept: an option may hold a password. */
function openingOf({ processName }: Owner, origin?: { command: string[]; directory: string }): Step {
  const [program = processName, ...given] = origin?.command ?? [];
  const place = (word: string): string => resolve(origin?.directory ?? '/', word);
  const kept = given.flatMap((word) =>
    /^https?:\/\/[^@?#]*$/.test(word) ? word : word && existsSync(place(word)) ? place(word) : [],
  );
  const lost = given.filter((word) => !word.startsWith('--gapplication')).length > kept.length;
  const application = !program.includes('/')
    ? program
    : existsSync(place(program))
      ? place(program)
      : processName;
  return openStep(
    application,
    kept,
    lost ? ['Of the arguments that it was started with, only files and addresses are kept.'] : [],
  );
}
