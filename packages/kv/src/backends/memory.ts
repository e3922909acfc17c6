import type { Backend } from '../command.ts';
import { Store } from '../store.ts';

export function memoryBackend(): Backend {
  const store = new Store();
  return { run: async (command) => store.apply(command) };
}
