import { objectSchema } from '@terminator-kit/core';
import { changeWindow } from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import { actionFields, LISTED_TARGET, rewriteShared } from './fields.ts';
import { runAction } from './run-action.ts';

const COMMANDS = [
  [
    'activate_element',
    'activate',
    "Bring an element's window to the front, restoring it if it is minimized.",
  ],
  ['close_element', 'close', "Ask an element's window to close."],
  ['maximize_window', 'maximize', "Maximize an element's window."],
  ['minimize_window', 'minimize', "Minimize an element's window."],
] as const;

export const windowTools = COMMANDS.map(([name, command, description]) =>
  defineTool({
    name,
    description,
    unlisted: command !== 'activate',
    effect: 'input',
    input: objectSchema(actionFields),
    listedArguments: LISTED_TARGET,
    rewrite: rewriteShared,
    run: (args, call) =>
      runAction(args, call, { restoresFocus: false }, async ({ desktop, target, options }) => {
        const outcome = await changeWindow(desktop, target, command, options, call.progress);
        if (command !== 'activate') return { outcome };
        const target_pid = outcome.element.app.owner.pid;
        const active = desktop.driver.windows.list().find((window) => window.active);
        const verified = active !== undefined && active.pid === outcome.element.window.native?.pid;
        const verification = { activation_verified: verified, target_pid, focused_pid: active?.pid ?? null };
        return {
          outcome,
          fields: { verification, ...(!verified && { status: 'success_unverified', effect: 'unconfirmed' }) },
        };
      }),
  }),
);
