import type { Desktop } from '@terminator-kit/desktop';
import { existsSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';

/**
 * The program or script of a window on screen, if it lies in the user's own checkout, as after `npm link`. It would
 * be the same on both sides. `scratch` holds the versions under test.
 */
export function programFromCheckout(
  { driver }: Desktop,
  checkout: string,
  scratch: string,
): string | undefined {
  const isIn = (folder: string, path: string): boolean => path.startsWith(realpathSync(folder) + sep);
  return driver.windows
    .list()
    .flatMap(({ pid }) => {
      const { command = [], directory = '/' } = driver.originOf?.(pid) ?? {};
      const words = command.slice(0, 2).map((word) => resolve(directory, word));
      return words.findLast((path) => existsSync(path)) ?? [];
    })
    .map((path) => realpathSync(path))
    .find((path) => isIn(checkout, path) && !isIn(scratch, path) && !path.includes('/node_modules/'));
}
