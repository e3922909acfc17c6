// QuickJS has no Intl, and its locale methods ignore their arguments. A script would then print and sort
// differently from one Node to the next, with no error, so these are answered from outside.

const METHODS: Record<string, (self: never, ...args: never[]) => unknown> = {
  'Number.toLocaleString': (self: string, ...args) => Number(self).toLocaleString(...args),
  'Date.toLocaleString': (self: string, ...args) => new Date(Number(self)).toLocaleString(...args),
  'Date.toLocaleDateString': (self: string, ...args) => new Date(Number(self)).toLocaleDateString(...args),
  'Date.toLocaleTimeString': (self: string, ...args) => new Date(Number(self)).toLocaleTimeString(...args),
  'String.toLocaleLowerCase': (self: string, ...args) => self.toLocaleLowerCase(...args),
  'String.toLocaleUpperCase': (self: string, ...args) => self.toLocaleUpperCase(...args),
  'String.localeCompare': (self: string, other: string, ...args) => self.localeCompare(other, ...args),
};

/** Source of a function that is given `localise`, and installs the methods inside the sandbox. */
export const LOCALE_METHODS = `(localise) => {
  const { stringify } = JSON;
  for (const method of ${JSON.stringify(Object.keys(METHODS))}) {
    const [type, name] = method.split('.');
    globalThis[type].prototype[name] = function (...args) {
      return localise(method, String(this.valueOf()), stringify(args));
    };
  }
}`;

export function localise(method: string, self: string, json: string): unknown {
  const args = (JSON.parse(json) as unknown[]).map((arg) => arg ?? undefined);
  return METHODS[method]?.(self as never, ...(args as never[]));
}
