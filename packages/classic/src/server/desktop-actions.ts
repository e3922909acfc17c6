import { AutomationError, type ToolArguments } from '@terminator-kit/core';
import {
  annotationsOf,
  INSPECT_MODES,
  LAUNCH_TIMEOUT_MS,
  launchAndWait,
  pointWithin,
} from '@terminator-kit/desktop';
import { openedPids } from '@terminator-kit/desktop-tools';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Desktop } from '../api.ts';
import type { ClickResult, CommandOutput } from '../data.ts';
import type { ClickType } from '../enums.ts';
import type { Context, Served } from './context.ts';
import { applicationNamed, applicationOf, browserWindow } from './finding.ts';
import { type ActionReply, clickResult, shotArguments } from './results.ts';

type ClickTail = [
  type?: ClickType,
  restoreCursor?: boolean,
  process?: string,
  window?: boolean,
  monitors?: boolean,
];

async function click(
  context: Context,
  where: ToolArguments,
  ...[type, restoreCursor = false, , ...shots]: ClickTail
): Promise<ClickResult> {
  const args = { ...where, click_type: type, restore_cursor: restoreCursor, ...shotArguments(...shots) };
  return clickResult(await context.tool<ActionReply>('click_element', args));
}

async function run(context: Context, args: ToolArguments): Promise<CommandOutput> {
  context.refuseInSandbox('Running a command');
  const { exit_status, stdout, stderr } = await context.tool<CommandOutput & { exit_status?: number }>(
    'run_command',
    args,
  );
  return { exitStatus: exit_status, stdout, stderr };
}

export const desktopActions = {
  async openApplication(context, app_name, ...shots) {
    const { application } = await context.tool<{ application: { process_id: number } }>('open_application', {
      app_name,
      ...shotArguments(...shots),
    });
    return applicationOf(context, { pid: application.process_id });
  },
  async openFile(context, given, process, ...shots) {
    context.refuseInSandbox('openFile');
    const path = resolve(context.call.directory ?? '.', given);
    if (!existsSync(path)) throw new AutomationError('InvalidArgument', `${path} does not exist`);
    if (process)
      return void (await context.tool('open_application', {
        app_name: process,
        arguments: [path],
        ...shotArguments(...shots),
      }));
    const { app } = await context.input((desktop) =>
      launchAndWait(
        desktop,
        path,
        (progress) => desktop.driver.launcher.open(path, progress),
        LAUNCH_TIMEOUT_MS,
        context.progress,
      ),
    );
    openedPids(context.call.run).unshift(app.owner.pid);
  },
  activateApplication: async (context, name) =>
    void (await context.tool('activate_element', {}, await applicationNamed(context, name))),
  activateBrowserWindowByTitle: async (context, title) =>
    void (await context.tool('activate_element', {}, await browserWindow(context, title))),

  pressKey: async (context, key, process, ...shots) =>
    void (await context.tool('press_key_global', { key, process, ...shotArguments(...shots) })),
  async clickAtBounds(context, x, y, width, height, across = 50, down = 50, ...tail) {
    const [, , process] = tail;
    if (process) await context.tool('activate_element', { process });
    return click(context, { ...pointWithin({ x, y, width, height }, { x: across, y: down }) }, ...tail);
  },
  clickByIndex(context, index, vision_type, x_percentage, y_percentage, ...tail) {
    const placed = x_percentage !== undefined || y_percentage !== undefined;
    return click(
      context,
      { index, vision_type, click_position: placed ? { x_percentage, y_percentage } : undefined },
      ...tail,
    );
  },

  run: (context, command, shell, working_directory) =>
    run(context, { run: command, shell, working_directory }),
  runCommand: (context, windows_command, unix_command) => run(context, { windows_command, unix_command }),
  delay: async (context, delay_ms) => void (await context.tool('delay', { delay_ms: Math.round(delay_ms) })),

  async showInspectOverlay(context, elements, _windowBounds, displayMode = 'Index') {
    const mode = INSPECT_MODES.find((known) => known.replace('_', '') === displayMode.toLowerCase());
    if (!mode) throw new AutomationError('InvalidArgument', `"${displayMode}" is no OverlayDisplayMode`);
    annotationsOf(await context.desktop()).showInspect(
      elements.map((element) => ({ ...element, name: element.name ?? '' })),
      mode,
    );
  },
  hideInspectOverlay: async (context) => void (await context.tool('hide_inspect_overlay', {})),
  stopHighlighting: async (context) =>
    (await context.tool<{ highlights_stopped: number }>('stop_highlighting', {})).highlights_stopped,
} satisfies Partial<Served<Desktop>>;
