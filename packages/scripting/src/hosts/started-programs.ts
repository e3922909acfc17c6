import { subscribe } from 'node:diagnostics_channel';
import { createRequire, syncBuiltinESMExports } from 'node:module';

/** Node announces only the programs that it does not wait for. */
const BLOCKING_CALLS = ['spawnSync', 'execSync', 'execFileSync'];

/** Gives a function that says whether this process has started a program since it was last asked. */
export function watchForPrograms(): () => boolean {
  let started = false;
  subscribe('child_process', () => (started = true));
  const calls = createRequire(import.meta.url)('node:child_process') as Record<string, () => unknown>;
  for (const name of BLOCKING_CALLS) {
    calls[name] = new Proxy(calls[name] as () => unknown, {
      apply(call, self, args) {
        started = true;
        return Reflect.apply(call, self, args) as unknown;
      },
    });
  }
  syncBuiltinESMExports();
  return () => {
    const answer = started;
    started = false;
    return answer;
  };
}
