import { type Caller, optional } from './application.ts';
import { NULL_PATH, type ObjectReference } from './protocol.ts';

/** None for an object that has none, or has gone. */
export async function readAttributes(caller: Caller, path: string): Promise<Partial<Record<string, string>>> {
  return (await optional(caller.call<Record<string, string>>(path, 'Accessible', 'GetAttributes'))) ?? {};
}

/** Undefined for a null reference, or an object that has gone. */
export async function readName(
  caller: Caller,
  [, path]: ObjectReference = ['', NULL_PATH],
): Promise<string | undefined> {
  if (path === NULL_PATH) return undefined;
  return (await optional(caller.get<string>(path, 'Accessible', 'Name')))?.trim();
}

export function readSelectedChild(caller: Caller, path: string): Promise<ObjectReference | undefined> {
  return optional(caller.call<ObjectReference>(path, 'Selection', 'GetSelectedChild', 'i', 0));
}
