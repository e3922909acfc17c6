import { messageOf, readJsonArgument } from '@terminator-kit/core';
import { CommanderError, InvalidArgumentError } from 'commander';

/** It prints its own message, because commander's would quote the text, which may hold a secret. */
export function parseJsonObject(text: string): Record<string, unknown> {
  try {
    return readJsonArgument(text, 'object') as Record<string, unknown>;
  } catch (error) {
    console.error(`error: ${messageOf(error)}`);
    throw new CommanderError(2, 'terminator.badJson', messageOf(error));
  }
}

export function parseBoolean(text: string): boolean {
  if (!/^(?:true|false)$/i.test(text)) throw new InvalidArgumentError('Give true or false.');
  return text.toLowerCase() === 'true';
}

export function parseMilliseconds(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number of milliseconds.');
  return Number(text);
}
