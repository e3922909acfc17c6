import { objectSchema, type ToolArguments, withTraits } from '@terminator-kit/core';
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

/** For a while Terminator spelled the arguments of close_element, and of no other tool, in camel case. */
const CAMEL_CASED = new Map(
  [
    ...['alternative_selectors', 'fallback_selectors', 'timeout_ms', 'include_tree', 'tree_max_depth'],
    ...['tree_from_selector', 'include_detailed_attributes', 'include_monitor_screenshots'],
  ].map((name) => [name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()), name]),
);

const closeFields = {
  ...actionFields,
  alternative_selectors: withTraits(
    { formerNames: ['alternativeSelectors'] },
    actionFields.alternative_selectors,
  ),
  fallback_selectors: withTraits({ formerNames: ['fallbackSelectors'] }, actionFields.fallback_selectors),
  tree_from_selector: withTraits({ formerNames: ['treeFromSelector'] }, actionFields.tree_from_selector),
};

function rewriteClose(args: ToolArguments): ToolArguments {
  return rewriteShared(
    Object.fromEntries(Object.entries(args).map(([name, value]) => [CAMEL_CASED.get(name) ?? name, value])),
  );
}

export const windowTools = COMMANDS.map(([name, command, description]) =>
  defineTool({
    name,
    description,
    unlisted: command !== 'activate',
    effect: 'input',
    input: objectSchema(command === 'close' ? closeFields : actionFields),
    listedArguments: LISTED_TARGET,
    rewrite: command === 'close' ? rewriteClose : rewriteShared,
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
