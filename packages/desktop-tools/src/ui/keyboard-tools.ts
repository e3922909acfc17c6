import { parseKeys } from '@terminator-kit/accessibility';
import { holdsSecret, objectSchema, withTraits } from '@terminator-kit/core';
import {
  focusedIn,
  namesRange,
  pressKeys,
  selectRange,
  summarize,
  targetOf,
  typeText,
} from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import { actionFields, focusFields, LISTED_ACTION, rewriteShared } from './fields.ts';
import { echo } from './replies.ts';
import { runAction } from './run-action.ts';

/** Stands in a reply for text that went to a password field. */
export const MASK = '********';

const TRAILING_KEY = /\{(?:Enter|Return|Tab|Escape|Esc)\}$/i;

const key = withTraits(
  { kind: 'keys', echoedAs: 'key_pressed' },
  {
    type: 'string',
    minLength: 1,
    description: 'Such as `{Enter}`, `{Ctrl}s`, `Ctrl+Shift+P` or `{Tab}abc`.',
  },
);

export const typeIntoElement = defineTool({
  name: 'type_into_element',
  description:
    'Type into a field, replacing its text, and read it back. Typing into a window sends the keys to whatever has the focus there and clears nothing.',
  effect: 'input',
  input: objectSchema(
    {
      ...actionFields,
      ...focusFields,
      text_to_type: withTraits(
        { kind: 'text', variables: 'words', echoedAs: 'text_typed' },
        {
          type: 'string',
          description: 'Typed as it is, except that {Enter}, {Tab} or {Escape} at the end is pressed.',
        },
      ),
      clear_before_typing: { type: 'boolean', default: true, description: 'False adds to the text.' },
      verify_action: {
        type: 'boolean',
        default: true,
        description: 'False skips reading back, for a field that turns the text into something else.',
      },
      use_clipboard: {
        type: 'boolean',
        description: "Paste the text, and put the clipboard's text back. A secret is still typed.",
      },
    },
    ['text_to_type'],
  ),
  listedArguments: [...LISTED_ACTION, 'text_to_type', 'clear_before_typing', 'verify_action'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => {
      const trailing: string[] = [];
      let text = args.text_to_type;
      // What a placeholder brought is text, whatever it looks like.
      const data = call.dataIn?.text_to_type ?? [];
      const literal = data.some(([start, end]) => /[\t\r\n]/.test(text.slice(start, end))) || undefined;
      const lastKey = (): string | undefined =>
        TRAILING_KEY.exec(text.slice(Math.max(data.at(-1)?.[1] ?? 0, text.length - 10)))?.[0];
      for (let last; (last = lastKey()); text = text.slice(0, -last.length)) trailing.unshift(last);
      const trailingKeys = trailing.flatMap((name) => parseKeys(name));
      const secret = holdsSecret(text);
      const outcome = await typeText(
        desktop,
        target,
        text,
        {
          ...options,
          tryFocus: args.try_focus_before,
          tryClick: args.try_click_before,
          clear: args.clear_before_typing,
          verify: args.verify_action,
          paste: args.use_clipboard,
          trailingKeys,
          secret,
          literal,
        },
        call.progress,
      );
      const shown = outcome.secret ? MASK : echo(text);
      const verification =
        outcome.readBack === undefined
          ? undefined
          : { passed: true, method: 'read_back', expected_text: shown, actual_value: echo(outcome.readBack) };
      return {
        outcome,
        fields: {
          text_typed: shown,
          trailing_keys_pressed: trailing,
          original_input: shown + trailing.join(''),
          cleared_before_typing: outcome.cleared,
          verification,
        },
      };
    }),
});

export const pressKey = defineTool({
  name: 'press_key',
  description: 'Give an element the focus and press keys.',
  effect: 'input',
  input: objectSchema({ ...actionFields, ...focusFields, key }, ['key']),
  listedArguments: [...LISTED_ACTION, 'key'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => {
      const focusing = {
        ...options,
        tryFocus: args.try_focus_before,
        tryClick: args.try_click_before,
        secret: holdsSecret(args.key),
      };
      const range = namesRange(target) && (await selectRange(desktop, target, options, call.progress));
      const aim = range
        ? targetOf({ ...range.element, node: range.element.window.node }, target.timeoutMs)
        : target;
      const outcome = await pressKeys(desktop, aim, parseKeys(args.key), focusing, call.progress);
      return { outcome, fields: { key_pressed: outcome.secret ? MASK : echo(args.key) } };
    }),
});

export const pressKeyGlobal = defineTool({
  name: 'press_key_global',
  description: 'Press keys wherever the focus is, after bringing `process` to the front if it is given.',
  effect: 'input',
  input: objectSchema({ ...actionFields, key }, ['key']),
  listedArguments: ['key', 'process', 'verify_element_exists'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => {
      const inFront = { ...target, preferredPids: args.process ? target.preferredPids : [] };
      const pressing = { ...options, secret: holdsSecret(args.key) };
      const outcome = await pressKeys(desktop, inFront, parseKeys(args.key), pressing, call.progress);
      const front = outcome.app?.windows[0]?.node;
      const focused = front && outcome.app?.element(focusedIn(front) ?? front);
      return {
        outcome,
        fields: {
          key_pressed: outcome.secret ? MASK : echo(args.key),
          window: outcome.element.window.node.name,
          focused_element: focused ? await summarize(desktop, focused, call.progress) : null,
        },
      };
    }),
});
