import type { InputPort } from '@terminator-kit/accessibility';
import type { Desktop } from '../desktop.ts';
import { inputOf } from './state.ts';

/** Lends out the keyboard and pointer, free of whatever a person is holding down, which is put back afterwards. */
export async function withHands<T>(desktop: Desktop, work: (hands: InputPort) => Promise<T>): Promise<T> {
  const { port } = inputOf(desktop);
  const restore = port.neutralize?.();
  try {
    return await work(port);
  } finally {
    restore?.();
  }
}
