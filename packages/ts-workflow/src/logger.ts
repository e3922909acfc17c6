import type { Logger } from './types.ts';

export class ConsoleLogger implements Logger {
  info(message: string, ...more: unknown[]): void {
    console.log(message, ...more);
  }

  success(message: string, ...more: unknown[]): void {
    console.log(message, ...more);
  }

  warn(message: string, ...more: unknown[]): void {
    console.warn(message, ...more);
  }

  error(message: string, ...more: unknown[]): void {
    console.error(message, ...more);
  }

  debug(message: string, ...more: unknown[]): void {
    console.debug(message, ...more);
  }
}
