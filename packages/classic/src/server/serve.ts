import { AutomationError, didYouMean, type Scope, type ToolCall } from '@terminator-kit/core';
import type { DesktopReply, DesktopRequest } from '@terminator-kit/scripting';
import type { Desktop, Element, HighlightHandle } from '../api.ts';
import { fromWire, toWire } from '../wire.ts';
import { browserMethods } from './browser.ts';
import { Context, type Host, type Readings, type Served } from './context.ts';
import { desktopActions } from './desktop-actions.ts';
import { elementActions } from './element-actions.ts';
import { elementReads, rootMethods } from './element-reads.ts';
import { classicError } from './error-forms.ts';
import { findingMethods } from './finding.ts';
import { imageMethods } from './images.ts';
import { locatorMethods } from './locator-methods.ts';
import { performMethods } from './perform.ts';
import { fromHandle, RemoteElement, type RemoteHighlight, RemoteLocator } from './remote.ts';
import { treeMethods } from './trees.ts';

type Handler = (context: Context, ...args: unknown[]) => unknown;

const DESKTOP: Omit<Served<Desktop>, 'stopExecution' | 'isCancelled'> = {
  ...findingMethods,
  ...desktopActions,
  ...treeMethods,
  ...imageMethods,
  ...browserMethods,
  ...performMethods,
};

const ELEMENT: Served<Element, [RemoteElement]> = { ...elementReads, ...elementActions };

const HIGHLIGHT: Served<HighlightHandle, [RemoteHighlight]> = {
  close: async (context, { state }) =>
    void (await context.tool('stop_highlighting', { highlight_id: state })),
};

/** Answers one script's calls for as long as `call` lasts. It never rejects: a fault is a reply. */
export function serveScript(
  host: Host,
  call: ToolCall,
): (request: DesktopRequest, turn?: Scope) => Promise<DesktopReply> {
  const readings: Readings = new Map();
  const stopped = new Set<string>();
  let stop = new AbortController();

  const dispatch = (context: Context, { handle, method, args: given }: DesktopRequest): unknown => {
    const args = given.map(
      (argument) => fromWire(argument, ({ $handle }) => fromHandle($handle)) ?? undefined,
    );
    if (handle.startsWith('desktop')) {
      const stopExecution = (): void => {
        stopped.add(handle);
        stop.abort();
        stop = new AbortController();
      };
      return handlerOf(
        { ...DESKTOP, stopExecution, isCancelled: () => stopped.has(handle) },
        'Desktop',
        method,
      )(context, ...args);
    }
    const self = fromHandle(handle);
    const table =
      self instanceof RemoteElement
        ? { ...ELEMENT, ...(!self.state.node && rootMethods) }
        : self instanceof RemoteLocator
          ? locatorMethods
          : HIGHLIGHT;
    return handlerOf(table, self.$class, method)(context, self, ...args);
  };

  return async (request, turn = call.turn) => {
    try {
      const limit = { signal: stop.signal, timeoutMs: request.timeoutMs, what: 'The step' };
      const value = await call.progress.within(limit, async (progress) =>
        dispatch(new Context(host, { ...call, progress, turn }, readings), request),
      );
      return { value: toWire(value, () => undefined) };
    } catch (error) {
      return { error: classicError(error) };
    }
  };
}

function handlerOf(table: object, className: string, method: string): Handler {
  if (Object.hasOwn(table, method)) return (table as Record<string, Handler>)[method] as Handler;
  throw new AutomationError(
    'UnsupportedOperation',
    `${className} has no method "${method}".${didYouMean(method, Object.keys(table))}`,
  );
}
