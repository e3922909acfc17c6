import { AutomationError, describeError, hasCode } from '@terminator-kit/core';
import { conditionObjection, CONDITIONS, locate, locateAll, type Target } from '@terminator-kit/desktop';
import { openedPids } from '@terminator-kit/desktop-tools';
import { joinSelectors } from '@terminator-kit/selector';
import type { Locator } from '../api.ts';
import type { Context, Served } from './context.ts';
import { RemoteElement, RemoteLocator } from './remote.ts';

const WAIT_MS = 10_000;
/** For the calls to which finding nothing is an answer. */
const PROBE_MS = 3000;

export const locatorMethods: Served<Locator, [RemoteLocator]> = {
  first: (context, self, timeoutMs) => waitFor(context, self, 'exists', timeoutMs),
  waitFor,

  async all(context, self, timeoutMs, depth = Infinity) {
    const target = targetFor(context, self, timeoutMs, PROBE_MS);
    const { elements } = await locateAll(await context.desktop(), target, context.progress);
    for (const app of new Set(elements.map((element) => element.app))) context.keep(app);
    return elements
      .filter(({ app, node }) => {
        const above = depth === Infinity ? [] : app.ancestorsOf(node);
        return (above.findIndex(({ ref }) => ref === target.within?.node.ref) + 1 || above.length) <= depth;
      })
      .map((element) => RemoteElement.of(element));
  },

  async validate(context, self, timeoutMs) {
    try {
      const found = await locate(
        await context.desktop(),
        targetFor(context, self, timeoutMs, PROBE_MS),
        {},
        context.progress,
      );
      return { exists: true, element: RemoteElement.of(found) };
    } catch (error) {
      return hasCode(error, 'ElementNotFound', 'WindowNotFound')
        ? { exists: false }
        : { exists: false, error: describeError(error) };
    }
  },

  timeout: (_, { state }, timeoutMs) => new RemoteLocator({ ...state, timeoutMs }),
  within: (_, { state }, element) => new RemoteLocator({ ...state, within: requireElement(element).state }),
  locator: (_, { state }, selector) =>
    new RemoteLocator({ ...state, selector: joinSelectors(state.selector, selectorText(selector)) }),
};

export async function waitFor(
  context: Context,
  self: RemoteLocator,
  named: string,
  timeoutMs?: number,
): Promise<RemoteElement> {
  const condition = CONDITIONS.find((known) => known === String(named).toLowerCase());
  if (!condition)
    throw new AutomationError('InvalidArgument', `The condition must be one of ${CONDITIONS.join(', ')}`);
  const target = targetFor(context, self, timeoutMs, WAIT_MS);
  try {
    const found = await locate(
      await context.desktop(),
      target,
      { check: (element) => conditionObjection(element, condition) },
      context.progress,
    );
    context.keep(found.app);
    return RemoteElement.of(found);
  } catch (error) {
    if (!hasCode(error, 'ElementNotFound', 'WindowNotFound')) throw error;
    throw new AutomationError('Timeout', error.message, { hint: error.hint });
  }
}

export function selectorText(selector: unknown): string {
  if (typeof selector === 'string') return selector;
  throw new AutomationError('InvalidArgument', 'A selector must be a string or a Selector');
}

export function requireElement(element: unknown): RemoteElement {
  if (element instanceof RemoteElement) return element;
  throw new AutomationError('InvalidArgument', 'Expected an Element. Is an await missing?');
}

function targetFor(
  context: Context,
  { state }: RemoteLocator,
  given: number | undefined,
  usual: number,
): Target {
  const timeoutMs = Number(given ?? state.timeoutMs ?? usual);
  if (!(timeoutMs >= 0))
    throw new AutomationError('InvalidArgument', 'A timeout must be a number of milliseconds');
  const scope = state.within && new RemoteElement(state.within).scope;
  return { ...scope, selectors: [state.selector], preferredPids: openedPids(context.call.run), timeoutMs };
}
