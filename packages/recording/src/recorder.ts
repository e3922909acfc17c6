import { parseKeys } from '@terminator-kit/accessibility';
import {
  AutomationError,
  isRecord,
  type Tool,
  type ToolArguments,
  type ToolCall,
  traitsOf,
} from '@terminator-kit/core';
import { afterDelivery, type ElementSummary } from '@terminator-kit/desktop';
import { type DesktopAccess, MASK } from '@terminator-kit/desktop-tools';
import { joinSelectors } from '@terminator-kit/selector';
import { secretsOf } from '@terminator-kit/workflow';
import { type Aftermath, learnFromNext, lookAgain } from './aftermath.ts';
import { aimOf } from './aims.ts';
import { markData } from './data-marks.ts';
import { type Action, type Recording, recordingOf } from './recording.ts';
import { markAction, secretMarker } from './secret-marks.ts';
import { Sightings } from './sightings.ts';
import { withoutPid } from './stable-selectors.ts';
import { pinToWindow, processOf, takesSeenChecks, toAction } from './to-action.ts';

type Reply = Record<string, unknown>;

/** Has a tool note its successful calls in the recording of the connection that makes them. */
export function recorded(tool: Tool, access: DesktopAccess): Tool {
  if (tool.effect === 'read' && !tool.recording?.provesPrevious) return tool;
  return {
    ...tool,
    async run(args, call: ToolCall & { withinAction?: boolean }) {
      // What a script does through its `desktop` is done again by the script.
      if (call.withinAction) return tool.run(args, { ...call, witness: undefined } as ToolCall);
      const recording = recordingOf(call.connection);
      const aim = tool.effect === 'read' ? undefined : await aimOf(tool, args, call, access);
      const seen = new Sightings(access);
      const inner = { ...call, withinAction: true, witness: seen };
      const result = await tool.run(args, inner).catch((error: unknown) => {
        if (error instanceof AutomationError && error.data.delivered)
          recording.actions
            .at(-1)
            ?.warnings.push(`The ${tool.name} after it failed and is left out, but its input had been sent.`);
        throw error;
      });
      try {
        note(isRecord(result.data) ? result.data : {}, { tool, args, call, aim, seen, access });
      } catch (error) {
        throw tool.effect === 'read' ? error : afterDelivery(error);
      }
      return result;
    },
  };
}

interface Done {
  tool: Tool;
  args: ToolArguments;
  call: ToolCall;
  aim: Awaited<ReturnType<typeof aimOf>>;
  seen: Sightings;
  access: DesktopAccess;
}

function note(reply: Reply, { tool, args, call, aim, seen, access }: Done): void {
  const recording = recordingOf(call.connection);
  const markSecrets = secretMarker(secretsOf(call), recording);
  if (tool.effect === 'read') noteWait(recording.actions.at(-1), markSecrets(args), reply);
  else if (!reply.exit_status) {
    const harmless = withoutPassword(tool, args, reply, recording);
    const asSecret = (text: string): string | undefined => {
      const marked = markSecrets(text);
      if (marked === text) return undefined;
      return /^<secret [^<>]*>$/.test(marked) ? text : `<secret ${recording.namePassword(text, 'derived')}>`;
    };
    const inert = harmless === args ? markData(tool, args, call.dataIn, asSecret) : harmless;
    const latest = call.connection.use(nothingYet);
    const plain = toAction(tool, inert, reply, aim, seen);
    if (seen.element) pinToWindow(plain.args, seen.element, latest.opened);
    if (isRecord(reply.application))
      latest.opened.set(String(reply.process), Number(reply.application.process_id));
    const action = markAction(plain, markSecrets);
    recording.add(action);
    if (latest.aftermath) learnFromNext(latest.aftermath, seen);
    const aftermath = { action, seen, markSecrets, takesChecks: takesSeenChecks(tool, reply) };
    latest.aftermath = aftermath;
    recording.catchUp = (progress) => lookAgain(aftermath, access, progress);
  }
}

/** `opened` has the pid of the copy of each program that was started last. */
function nothingYet(): { aftermath?: Aftermath; opened: Map<string, number> } {
  return { opened: new Map() };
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
  // An application that has stopped answering cannot be asked.
  const field = (reply.focused_element ?? reply.element) as ElementSummary | undefined;
  const words = field?.role === 'Edit' ? field.name.toLowerCase().match(/[a-z][a-z\d]*/g) : null;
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
  action.askedChecks.push({
    argument: 'verify_element_exists',
    selector: joinSelectors(scope, selector),
    timeoutMs: args.timeout_ms as number | undefined,
  });
}
