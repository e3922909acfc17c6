// Carries out the orders of a process that has died. The watchdog becomes this program, with the orders in its
// environment. On Windows this program is the watchdog, and reads them from its input until that closes.
import { createInterface } from 'node:readline';
import { carryOut, type Order, ORDER_PREFIX } from '../watchdog-orders.ts';

const orders = new Map(Object.entries(process.env).filter(([name]) => name.startsWith(ORDER_PREFIX)));

function parse(text = ''): Order[] {
  try {
    return [JSON.parse(text) as Order];
  } catch {
    // It was withdrawn, or the death cut it short.
    return [];
  }
}

createInterface({ input: process.stdin })
  .on('line', (line) => {
    const [name = '', ...words] = line.split(' ');
    orders.set(name, words.join(' '));
  })
  .on('close', () => void carryOut([...orders.values()].flatMap((text) => parse(text))));
