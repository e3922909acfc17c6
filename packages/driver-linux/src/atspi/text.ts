import { MAX_TEXT_LENGTH } from '@terminator-kit/accessibility';
import { type Caller, optional } from './application.ts';

export async function readText(caller: Caller, path: string): Promise<string | undefined> {
  // GTK 4 takes an end of -1 to mean nothing.
  const length = await optional(caller.get<number>(path, 'Text', 'CharacterCount'));
  if (length === undefined) return undefined;
  if (length <= 0) return '';
  const end = Math.min(length, MAX_TEXT_LENGTH);
  const text = await optional(caller.call<string>(path, 'Text', 'GetText', 'ii', 0, end));
  return text && withoutPadding(caller, text);
}

/** What is left has as many UTF-16 units as the padded text had code points, so offsets still hold. */
export function withoutPadding({ application }: Caller, text: string): string {
  return application.toolkit.padsWideCharacters
    ? text.replace(/([\u{10000}-\u{10FFFF}])\uFEFF/gu, '$1')
    : text;
}
