import { AutomationError, objectSchema, type ToolArguments, withTraits } from '@terminator-kit/core';
import { changeWindow, placeWindow } from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import { actionFields, LISTED_TARGET, rewriteShared } from './fields.ts';
import { runAction } from './run-action.ts';

const COMMANDS = [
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

const commandTools = COMMANDS.map(([name, command, description]) =>
  defineTool({
    name,
    description,
    unlisted: true,
    effect: 'input',
    recording: { readsBack: command !== 'close' },
    input: objectSchema(command === 'close' ? closeFields : actionFields),
    listedArguments: LISTED_TARGET,
    rewrite: command === 'close' ? rewriteClose : rewriteShared,
    run: (args, call) =>
      runAction(args, call, { restoresFocus: false }, async ({ desktop, target, options }) => ({
        outcome: await changeWindow(desktop, target, command, options, call.progress),
      })),
  }),
);

const STATE_COMMANDS = {
  normal: 'unmaximize',
  maximized: 'maximize',
  minimized: 'minimize',
  closed: 'close',
} as const;

const position = { type: 'integer', minimum: -32_000, maximum: 32_000 } as const;
const length = { type: 'integer', minimum: 1, maximum: 32_000 } as const;

const activateElement = defineTool({
  name: 'activate_element',
  description:
    "Bring an element's window to the front, and move or resize it; or else change its window_state.",
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema({
    ...actionFields,
    x: position,
    y: position,
    width: length,
    height: length,
    window_state: { type: 'string', enum: ['normal', 'maximized', 'minimized', 'closed'] },
  }),
  listedArguments: [...LISTED_TARGET, 'x', 'y', 'width', 'height', 'window_state'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, { restoresFocus: false }, async ({ desktop, target, options }) => {
      const { x, y, width, height, window_state: state } = args;
      const sides = Object.entries({ x, y, width, height }).filter(([, value]) => value !== undefined);
      if (sides.length > 0) {
        if (state && state !== 'normal')
          throw new AutomationError(
            'InvalidArgument',
            `A window that is ${state} has no place or size to set`,
          );
        const outcome = await placeWindow(desktop, target, Object.fromEntries(sides), options, call.progress);
        return { outcome, fields: { frame: outcome.frame } };
      }
      if (state === 'normal') await changeWindow(desktop, target, 'activate', options, call.progress);
      const outcome = await changeWindow(
        desktop,
        target,
        state ? STATE_COMMANDS[state] : 'activate',
        options,
        call.progress,
      );
      if (state) return { outcome };
      const target_pid = outcome.element.app.owner.pid;
      const active = desktop.driver.windows.list().find((window) => window.active);
      const verified = active !== undefined && active.pid === outcome.element.window.native?.pid;
      const verification = { activation_verified: verified, target_pid, focused_pid: active?.pid ?? null };
      return {
        outcome,
        fields: { verification, ...(!verified && { status: 'success_unverified', effect: 'unconfirmed' }) },
      };
    }),
});

export const windowTools = [activateElement, ...commandTools];
