import type { KeyStroke } from '@terminator-kit/accessibility';
import { shorten, type ToolArguments } from '@terminator-kit/core';
import { type Element, isInPage } from '@terminator-kit/desktop';
import type { Place } from '@terminator-kit/recording';
import { joinSelectors, quoteIfNeeded, quoteName } from '@terminator-kit/selector';
import { nameOfPlace } from './drawn-places.ts';
import { labelOf, nameOf } from './labels.ts';
import { isSecret } from './machine/controls.ts';
import type { Outcome } from './machine/outcomes.ts';

const LONGEST_SHOWN = 60;
const CURSOR_CELL = 'role:DataItem && attr:HasKeyboardFocus';
const NOTCHES_IN_A_PAGE = 10;

export const CHECKING = { condition: 'visible', timeout_ms: 10_000 };

/** The call that brings an outcome about again. */
export interface Call {
  tool: string;
  /** Less those that name the element, unless it is `unaimed`. */
  args: ToolArguments;
  unaimed?: boolean;
  /** For a person to read. */
  line: string;
  /** The argument that becomes a variable, and the words to name it by. A secret has no value. */
  input?: { argument: string; label: string; secret?: boolean };
}

/** `drawn` holds the text or cell at the pointer, and at the end of a drag, where no element names them. */
export function callOf(outcome: Outcome, drawn: { from?: Place; to?: Place } = {}): Call {
  const { element } = outcome;
  const named = drawn.from ? nameOfPlace(drawn.from) : nameOf(element);
  const process = element.node.owner.processName;
  const entering = (tool: string, argument: string, value: string, line: string): Call => ({
    tool,
    args: { [argument]: value },
    line,
    input: { argument, label: labelOf(element) },
  });
  switch (outcome.kind) {
    case 'click': {
      const { button, double, modifiers } = outcome;
      const type = double ? 'double' : button;
      const line = `${[...modifiers, type === 'left' ? 'click' : `${type} click`].join('+')} ${named}`;
      return { tool: 'click_element', args: { click_type: type, ...held(modifiers) }, line };
    }
    case 'text': {
      const { was, value } = outcome;
      // A document's own text is not the person's input.
      if (!element.node.multiLine || was === '' || value === was || !value.startsWith(was))
        return entering('type_into_element', 'text_to_type', value, `type ${shown(value)} into ${named}`);
      const added = value.slice(was.length);
      const call = entering('type_into_element', 'text_to_type', added, `add ${shown(added)} to ${named}`);
      return { ...call, args: { ...call.args, clear_before_typing: false } };
    }
    case 'secret':
      return {
        ...entering('type_into_element', 'text_to_type', '', `type a secret into ${named}`),
        input: { argument: 'text_to_type', label: labelOf(element) || 'password', secret: true },
      };
    case 'option':
      return entering(
        'select_option',
        'option_name',
        outcome.value,
        `choose ${shown(outcome.value)} in ${named}`,
      );
    case 'number':
      return entering('set_value', 'value', outcome.value, `set ${named} to ${outcome.value}`);
    case 'state':
      return {
        tool: 'set_selected',
        args: { state: outcome.on },
        line: `${outcome.on ? 'select' : 'clear'} ${named}`,
      };
    case 'address': {
      const url = outcome.value;
      return { tool: 'navigate_browser', args: { url, process }, unaimed: true, line: `go to ${shown(url)}` };
    }
    case 'keys':
      return keysCall(outcome);
    case 'entry': {
      const { value, leave, cell } = outcome;
      const selector = joinSelectors(`process:${quoteIfNeeded(process)}`, CURSOR_CELL);
      return {
        tool: 'type_into_element',
        args: { selector, text_to_type: `${value}{${leave}}` },
        unaimed: true,
        line: `enter ${shown(value)} in ${cell ?? 'the cell'}, and press {${leave}}`,
        input: { argument: 'text_to_type', label: cell ?? 'cell' },
      };
    }
    case 'menu': {
      const path = outcome.path.join(' > ');
      return {
        tool: 'invoke_element',
        args: { process, menu_path: path },
        unaimed: true,
        line: `choose ${path}`,
      };
    }
    case 'drag':
      return {
        tool: 'mouse_drag',
        args: held(outcome.modifiers),
        line: `drag from ${named} to ${drawn.to ? nameOfPlace(drawn.to) : nameOf(outcome.to)}`,
      };
    case 'scroll': {
      const { direction, notches } = outcome;
      const amount = Math.max(0.5, Math.round(notches / NOTCHES_IN_A_PAGE));
      return { tool: 'scroll_element', args: { direction, amount }, line: `scroll ${direction} at ${named}` };
    }
    case 'close':
      return { tool: 'close_element', args: {}, line: `close ${named}` };
    case 'expect':
      return drawn.from
        ? {
            tool: 'wait_for_element',
            args: { selector: drawn.from.selector, ...CHECKING },
            unaimed: true,
            line: `expect ${named}`,
          }
        : checkCall(element);
  }
}

function keysCall({ strokes, element, cell }: Extract<Outcome, { kind: 'keys' }>): Call {
  const key = keysText(strokes);
  if (element.node !== element.window.node)
    return { tool: 'press_key', args: { key }, line: `press ${key} in ${nameOf(element)}` };
  const characters = strokes.flatMap((stroke) =>
    'character' in stroke && stroke.modifiers.length === 0 ? stroke.character : [],
  );
  if (strokes.length === 1 || characters.length < strokes.length)
    return {
      tool: 'press_key_global',
      args: { process: element.node.owner.processName, key },
      unaimed: true,
      line: `press ${key}`,
    };
  const text = characters.join('');
  return {
    tool: 'type_into_element',
    args: { text_to_type: text },
    line: `type ${shown(text)}`,
    input: cell || /\p{L}/u.test(text) ? { argument: 'text_to_type', label: cell ?? '' } : undefined,
  };
}

/** In the syntax of `press_key`. */
function keysText(strokes: readonly KeyStroke[]): string {
  return strokes
    .map((stroke) => {
      const modifiers = stroke.modifiers.map((name) => `{${name}}`).join('');
      if ('key' in stroke) return `${modifiers}{${stroke.key}}`;
      return modifiers + stroke.character.replace(/[{}()]/, '{$&}').replace(' ', '{Space}');
    })
    .join('');
}

/** A check names what its element shows, since an id would match whatever it came to say. */
function checkCall(element: Element): Call {
  const { node } = element;
  const holds = !isSecret(node) && node.value?.trim() !== node.name && node.role !== 'Document' && node.value;
  const line = `expect ${nameOf(element)}${holds ? ` to hold ${shown(holds)}` : ''}`;
  const terms = [
    node.name && `name:${quoteName(node.name)}`,
    holds && `attr:Value=${quoteName(holds)}`,
  ].filter(Boolean);
  if (terms.length === 0) return { tool: 'wait_for_element', args: CHECKING, line };
  const selector = joinSelectors(
    `process:${quoteIfNeeded(node.owner.processName)}`,
    isInPage(element) ? 'role:Document' : undefined,
    [`role:${node.role}`, ...terms].join(' && '),
  );
  return { tool: 'wait_for_element', args: { selector, ...CHECKING }, unaimed: true, line };
}

function held(modifiers: readonly string[]): ToolArguments {
  return modifiers.length > 0 ? { modifiers } : {};
}

function shown(text: string): string {
  return JSON.stringify(shorten(text, LONGEST_SHOWN));
}
