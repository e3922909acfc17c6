import { entryPath } from '@terminator-kit/core';
import type { DesktopLink } from '@terminator-kit/scripting';
import type { Host } from './server/context.ts';

/** Gives scripts their `desktop`. The code that serves it loads when one first uses it. */
export function desktopLink(host: () => Host): DesktopLink {
  return {
    sdkEntry: entryPath('script-sdk'),
    open(call) {
      const serving = import('./server/serve.ts').then(({ serveScript }) => serveScript(host(), call));
      return async (request) => (await serving)(request);
    },
  };
}
