import type { DesktopReply, DesktopTransport } from '@terminator-kit/scripting';
import type { Desktop, Element, Locator } from './api.ts';
import * as errors from './errors.ts';
import { DESKTOP_METHODS, ELEMENT_METHODS, HIGHLIGHT_METHODS, LOCATOR_METHODS } from './methods.ts';
import { Selector } from './selector.ts';
import { fromWire, type Reference, type RemoteClass, toWire } from './wire.ts';

export interface ClassicClasses {
  /** The parameters are accepted for Terminator's sake and change nothing. */
  Desktop: new (
    useBackgroundApps?: boolean | null,
    activateApp?: boolean | null,
    logLevel?: string | null,
  ) => Desktop;
  Locator: abstract new () => Locator;
  Element: abstract new () => Element;
}

/** Terminator's classes, with every method a call over `transport`. This file also runs outside Node. */
export function createProxyClasses(transport: DesktopTransport): ClassicClasses {
  const references = new WeakMap<object, Reference>();
  let desktops = 0;

  const classes = {
    Desktop: class Desktop extends namedClass('Desktop') {
      constructor() {
        super();
        references.set(this, {
          $handle: desktops++ === 0 ? 'desktop' : `desktop ${desktops}`,
          $class: 'Desktop',
        });
      }
    },
    Locator: namedClass('Locator'),
    Element: namedClass('Element'),
    HighlightHandle: namedClass('HighlightHandle'),
  } satisfies Record<RemoteClass, new () => object>;

  const encode = (value: object): unknown => {
    if (typeof value === 'function') return { $function: String(value) };
    return value instanceof Selector ? String(value) : references.get(value);
  };

  const revive = (reference: Reference): object => {
    const proxy = new classes[reference.$class]();
    references.set(proxy, reference);
    return proxy;
  };

  const settle = (reply: DesktopReply): unknown => {
    if ('error' in reply) throw toError(reply.error);
    return fromWire(reply.value, revive);
  };

  const install = (name: RemoteClass, methods: Record<string, 'sync' | 'async'>): void => {
    for (const [method, timing] of Object.entries(methods)) {
      const request = (self: object, args: unknown[]): Parameters<typeof transport.call>[0] => ({
        handle: references.get(self)?.$handle ?? '',
        method,
        args: args.map((argument) => toWire(argument, encode) ?? null),
      });
      const forms = {
        sync(...args: unknown[]): unknown {
          return settle(transport.callSync(request(this, args)));
        },
        async async(...args: unknown[]): Promise<unknown> {
          return settle(await transport.call(request(this, args)));
        },
      };
      const value = Object.defineProperty(forms[timing], 'name', { value: method });
      Object.defineProperty(classes[name].prototype, method, { value, writable: true, configurable: true });
    }
  };

  install('Desktop', DESKTOP_METHODS);
  install('Locator', LOCATOR_METHODS);
  install('Element', ELEMENT_METHODS);
  install('HighlightHandle', HIGHLIGHT_METHODS);
  return {
    Desktop: classes.Desktop,
    Locator: classes.Locator,
    Element: classes.Element,
  } as unknown as ClassicClasses;
}

function namedClass(name: string): new () => object {
  const made = class {
    get [Symbol.toStringTag](): string {
      return name;
    }

    /** A script that returns or prints one gets its description, and not an empty object. */
    toJSON(): string {
      return String(this);
    }
  };
  return Object.defineProperty(made, 'name', { value: name });
}

function toError({ name, message, code }: { name: string; message: string; code?: string }): Error {
  const Class = (errors as Record<string, new (message: string) => Error>)[name] ?? Error;
  return Object.assign(new Class(message), { code });
}
