import { parseKeys } from '@terminator-kit/accessibility';
import {
  AutomationError,
  isRecord,
  type Tool,
  type ToolArguments,
  type ToolCall,
  traitsOf,
} from '@terminator-kit/core';
import type { ElementSummary } from '@terminator-kit/desktop';
import { type DesktopAccess, isBrowserProcess, MASK } from '@terminator-kit/desktop-tools';
import { joinSelectors, parseSelector, processScope } from '@terminator-kit/selector';
import { secretsOf } from '@terminator-kit/workflow';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { checksFromDiff } from './checks.ts';
import { type Aim, aimOfClick } from './clicks.ts';
import { markData } from './data-marks.ts';
import { type Action, CHECK_ARGUMENTS, type Recording, recordingOf } from './recording.ts';
import { markAction, secretMarker } from './secret-marks.ts';
import { withoutPid } from './stable-selectors.ts';

type Reply = Record<string, unknown>;

/** Has a tool note its successful calls in the recording of the connection that makes them. */
export function recorded(tool: Tool, access: DesktopAccess): Tool {
  if (tool.effect === 'read' && !tool.recording?.provesPrevious) return tool;
  return {
    ...tool,
    async run(args, call: ToolCall & { withinAction?: boolean }) {
      // What a script does through its `desktop` is done again by the script.
      if (call.withinAction) return tool.run(args, call);
      const recording = recordingOf(call.connection);
      const aim = tool.recording?.aimsAt === 'element' ? await aimOfClick(args, call, access) : undefined;
      const inner = { ...call, withinAction: true };
      const result = await tool.run(args, inner).catch((error: unknown) => {
        if (error instanceof AutomationError && error.data.delivered)
          recording.actions
            .at(-1)
            ?.warnings.push(`The ${tool.name} after it failed and is left out, but its input had been sent.`);
        throw error;
      });
      const reply = isRecord(result.data) ? result.data : {};
      const markSecrets = secretMarker(secretsOf(call), recording);
      if (tool.effect === 'read') noteWait(recording.actions.at(-1), markSecrets(args), reply);
      else if (!reply.exit_status) {
        const harmless = withoutPassword(tool, args, reply, recording);
        const asSecret = (text: string): string | undefined => {
          const marked = markSecrets(text);
          if (marked === text) return undefined;
          return /^<secret [^<>]*>$/.test(marked)
            ? text
            : `<secret ${recording.namePassword(text, 'derived')}>`;
        };
        const inert = harmless === args ? markData(tool, args, call.dataIn, asSecret) : harmless;
        recording.add(markAction(toAction(tool, inert, reply, aim), markSecrets));
      }
      return result;
    },
  };
}

function toAction(tool: Tool, given: ToolArguments, reply: Reply, aim: Aim | undefined): Action {
  const element = reply.element as ElementSummary | undefined;
  const { properties } = tool.input;
  const stated = Object.entries(given).filter(
    ([name, value]) =>
      !traitsOf(properties, name).transient && !isDeepStrictEqual(value, properties[name]?.default),
  );
  const args = Object.fromEntries(stated);
  const warnings: string[] = [];
  const aimed = aim?.argumentsFor(reply);
  if (aimed) {
    for (const name of ['x', 'y', 'process', 'window_selector']) Reflect.deleteProperty(args, name);
    Object.assign(args, aimed);
  } else if (
    (reply.clicked_at && !args.selector) ||
    (tool.recording?.aimsAt === 'points' && !args.to_selector)
  ) {
    Object.assign(args, reply.clicked_at);
    warnings.push('It uses screen coordinates, so it needs the window to be where it was.');
  } else if (element && 'selector' in properties) {
    if (given.index !== undefined) args.selector = reply.selector_used;
    if (typeof args.selector === 'string') args.selector = withoutPid(args.selector);
    if (!processOf(args.selector) && !processOf(args.window_selector))
      args.process ??= processOf(element.selector);
  }
  if (/\bnth[:=-]/i.test(String(args.selector)))
    warnings.push('Its selector goes by position, and finds another element if the list changes.');
  if (
    Object.entries(args).some(
      ([name, value]) => traitsOf(properties, name).kind === 'keys' && String(value).startsWith('<secret '),
    )
  )
    warnings.push('Its keys may hold a password, so all of them are one secret variable.');
  const inBrowser = isBrowserProcess(processOf(aimed?.selector ?? element?.selector) ?? '');
  return {
    tool: tool.recording?.as ?? tool.name,
    args,
    subject:
      aim?.name ??
      (element && element.role !== 'Window' ? element.name : basename(String(args.app_name ?? ''))),
    confirmed: reply.effect === 'confirmed',
    askedChecks: CHECK_ARGUMENTS.flatMap((argument) =>
      given[argument] ? { argument, selector: withoutPid(String(given[argument])) } : [],
    ),
    seenChecks: readsBack(tool, reply) ? [] : checksFromDiff(String(reply.ui_diff ?? ''), inBrowser),
    warnings,
  };
}

/** Such an action proves its own effect. What else came meanwhile, such as a list of suggestions, may not come again. */
function readsBack(tool: Tool, { verification, trailing_keys_pressed: keys = [] }: Reply): boolean {
  return (
    tool.recording?.readsBack === true ||
    (isRecord(verification) && 'actual_value' in verification && String(keys) === '')
  );
}

function withoutPassword(
  { input: { properties } }: Tool,
  args: ToolArguments,
  reply: Reply,
  recording: Recording,
): ToolArguments {
  const argument = Object.keys(args).find((name) => {
    const { echoedAs } = traitsOf(properties, name);
    return echoedAs !== undefined && reply[echoedAs] === MASK;
  });
  if (argument === undefined) return args;
  const areKeys = traitsOf(properties, argument).kind === 'keys';
  const text = String(args[argument]);
  if (areKeys && !typesText(text)) return args;
  const { role, name } = (reply.focused_element ?? reply.element) as ElementSummary;
  const words = role === 'Edit' ? name.toLowerCase().match(/[a-z][a-z\d]*/g) : null;
  const keys = (reply.trailing_keys_pressed as string[] | undefined)?.join('') ?? '';
  const secret = recording.namePassword(
    text.slice(0, text.length - keys.length),
    areKeys ? 'secret_keys' : (words?.join('_') ?? 'password'),
  );
  return { ...args, [argument]: `<secret ${secret}>${keys}` };
}

function typesText(keys: string): boolean {
  return parseKeys(keys).some(
    (stroke) => 'character' in stroke && stroke.modifiers.every((held) => held === 'Shift'),
  );
}

/** A wait is no action, but it says what the caller took as proof of the action before it. */
function noteWait(action: Action | undefined, args: ToolArguments, reply: Reply): void {
  const element = reply.element as ElementSummary | undefined;
  if (!action || !args.selector || !element?.is_visible || action.askedChecks.length > 0) return;
  const selector = withoutPid(
    joinSelectors(args.window_selector as string | undefined, String(args.selector)),
  );
  const scope = processOf(selector) ? undefined : withoutPid(element.selector).split(' >> ', 1)[0];
  action.askedChecks.push({ argument: 'verify_element_exists', selector: joinSelectors(scope, selector) });
}

function processOf(selector: unknown): string | undefined {
  return typeof selector === 'string' && selector.trim() ? processScope(parseSelector(selector)) : undefined;
}
