import { isRecord, type Tool, type ToolArguments, traitsOf } from '@terminator-kit/core';
import type { Element, ElementSummary } from '@terminator-kit/desktop';
import { parseSelector, processScope, quoteName, splitAtLastLink } from '@terminator-kit/selector';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Aim } from './aims.ts';
import { checksFromChanges } from './checks.ts';
import { isInRow } from './ids.ts';
import { type Action, type Check, CHECK_ARGUMENTS } from './recording.ts';
import type { Sightings } from './sightings.ts';
import { withoutPid } from './stable-selectors.ts';

type Reply = Record<string, unknown>;

const NAMED_BY_FILE = ['Window', 'Document'];
const POINTS = { element: ['x', 'y'], points: ['start_x', 'start_y', 'end_x', 'end_y'] };

/** A successful call, in the form in which it can be done again. */
export function toAction(
  tool: Tool,
  given: ToolArguments,
  reply: Reply,
  aim: Aim | undefined,
  seen: Sightings,
): Action {
  const element = reply.element as ElementSummary | undefined;
  const { properties } = tool.input;
  const stated = Object.entries(given).filter(
    ([name, value]) =>
      !traitsOf(properties, name).transient && !isDeepStrictEqual(value, properties[name]?.default),
  );
  const args = Object.fromEntries(stated);
  const warnings: string[] = [];
  const aimsAt = tool.recording?.aimsAt;
  if (aim && aim.holdsFor?.(reply) !== false) {
    for (const name of aimsAt ? POINTS[aimsAt] : []) Reflect.deleteProperty(args, name);
    Object.assign(args, aim.args);
    warnings.push(...aim.warnings);
  } else if ((reply.clicked_at && !args.selector) || (aimsAt === 'points' && !args.to_selector)) {
    Object.assign(args, reply.clicked_at);
    warnings.push('It uses screen coordinates, so it needs the window to be where it was.');
  } else if ('selector' in properties) keepTarget(args, element, seen);
  if (typeof args.to_selector === 'string') {
    args.to_selector = withoutPid(args.to_selector);
    args.to_fallback_selectors = withId(
      String(args.to_selector),
      args.to_fallback_selectors,
      seen.destinationById,
    );
  }
  // A replay takes a relative path from the sequence's folder.
  if (tool.usesDesktop && args.path && typeof reply.path === 'string' && !String(args.path).includes('<'))
    args.path = reply.path;
  if (/\bnth[:=-]/i.test(`${String(args.selector)} ${String(args.to_selector)}`))
    warnings.push('Its selector goes by position, and finds another element if the list changes.');
  if (
    Object.entries(args).some(
      ([name, value]) => traitsOf(properties, name).kind === 'keys' && String(value).startsWith('<secret '),
    )
  )
    warnings.push('Its keys may hold a password, so all of them are one secret variable.');
  return {
    tool: tool.recording?.as ?? tool.name,
    args,
    subject:
      aim?.name ??
      (element && !NAMED_BY_FILE.includes(element.role)
        ? element.name
        : basename(String(args.app_name ?? ''))),
    confirmed: reply.effect === 'confirmed' && !tool.recording?.dependsOnSize,
    askedChecks: CHECK_ARGUMENTS.flatMap((argument) =>
      given[argument]
        ? {
            argument,
            selector: withoutPid(String(given[argument])),
            timeoutMs: Number(given.verify_timeout_ms),
          }
        : [],
    ),
    seenChecks: takesSeenChecks(tool, reply) ? seenChecks(seen) : [],
    dialogs: 'expected_dialogs' in properties ? seen.dialogsMet : undefined,
    warnings,
  };
}

/** The caller's own selector is kept, and tied to the application and dialog in which it was used. */
function keepTarget(args: ToolArguments, element: ElementSummary | undefined, seen: Sightings): void {
  for (const name of ['selector', 'window_selector'])
    if (typeof args[name] === 'string') args[name] = withoutPid(args[name]);
  if (typeof args.selector === 'string' && seen.element && !args.all_matches)
    args.selector = withWholeName(args.selector, seen.element.node.name);
  const process = element ? processOf(element.selector) : seen.element?.app.owner.processName;
  if (!processOf(args.selector) && !processOf(args.window_selector)) args.process ??= process;
  // Keys for a dialog that has not opened must not go to the window behind it.
  if (!args.selector && !args.window_selector && !('path' in args))
    args.window_selector = seen.dialog?.selector;
  if (!args.selector || args.all_matches || !seen.byId || /\bcell:/i.test(String(args.selector))) return;
  // Each row's button may have the same id, and only the caller's selector says which row.
  if (
    seen.element &&
    isInRow(seen.element) &&
    /\b(?:has|rightof|leftof):|>>.*>>/i.test(String(args.selector))
  )
    return;
  // A call puts its own scope before each fallback.
  const [lead, last] = splitAtLastLink(seen.byId);
  const scope = args.window_selector ? '' : args.process ? lead.replace(/^process:.*? >> /, '') : lead;
  args.fallback_selectors = withId(String(args.selector), args.fallback_selectors, scope + last);
}

/** Once "Delete" is gone, part of a name would find "Delete all". */
function withWholeName(selector: string, name: string): string {
  const [lead, last] = splitAtLastLink(selector);
  const role = /^role:\w+ && /.exec(last)?.[0] ?? '';
  return name && last === `${role}name:${name}` ? `${lead}${role}name:${quoteName(name)}` : selector;
}

/** Of several copies of a program a replay takes the one that it opened last, so another goes by its title. */
export function pinToWindow(
  args: ToolArguments,
  { app, window }: Element,
  opened: ReadonlyMap<string, number>,
): void {
  const { pid, processName } = app.owner;
  const selector = String(args.selector ?? '');
  if (
    (opened.get(processName) ?? pid) === pid ||
    args.window_selector ||
    /role:(?:Window|dialog)/i.test(selector)
  )
    return;
  args.process ??= processName;
  args.window_selector = `role:Window && name:${quoteName(window.node.name)}`;
  const inside = (one: string): string => one.replace(/^process:[^>]*(?:>> |$)/, '');
  args.selector = inside(selector) || undefined;
  args.fallback_selectors = (args.fallback_selectors as string[] | undefined)?.map(inside);
}

function withId(selector: string, given: unknown, byId: string | undefined): string[] | undefined {
  const fallbacks = (given as string[] | undefined) ?? [];
  const hasId = [selector, ...fallbacks].some((one) => /\bnativeid:/i.test(one));
  const all = byId && !hasId ? [byId, ...fallbacks] : fallbacks;
  return all.length > 0 ? all : undefined;
}

function seenChecks(seen: Sightings): Check[] {
  const { element, outcome } = seen;
  return outcome?.app
    ? [...seen.dialogChecks(), ...checksFromChanges(outcome.changes, element?.app, outcome.app)]
    : [];
}

/** An action that reads back proves its own effect. What else came meanwhile, such as suggestions, may not come again. */
export function takesSeenChecks(
  { recording }: Tool,
  { verification, trailing_keys_pressed: keys = [], selected_range: range }: Reply,
): boolean {
  const wasReadBack = isRecord(verification) && 'actual_value' in verification && String(keys) === '';
  return !(recording?.readsBack || recording?.dependsOnSize || wasReadBack || range);
}

export function processOf(selector: unknown): string | undefined {
  return typeof selector === 'string' && selector.trim() ? processScope(parseSelector(selector)) : undefined;
}
