import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { isAscii, isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { AutomationError, messageOf, systemCode } from '../errors.ts';

export const MAX_TEXT_FILE_BYTES = 32 * 1024 * 1024;

interface Reading {
  /** The file is a journal, which a kill may have ended inside its last character. */
  mayBeCut?: boolean;
  /** From `encodingNamed`: what the user says that the file is in. A byte order mark beats it. */
  encoding?: string;
  /** Ends the error for a file that is not UTF-8. */
  advice?: string;
}

/** The standard name of an encoding that a user gave. It loads the large tables that some need. */
export async function encodingNamed(label: string): Promise<string> {
  const name = (await import('@exodus/bytes/encoding.js')).normalizeEncoding(label);
  if (name && name !== 'replacement') return name;
  throw new AutomationError('InvalidArgument', `"${label}" is not a known encoding`, {
    hint: 'Excel saves windows-1252 in western Europe and the Americas, and elsewhere windows-1250, windows-1251, shift_jis, gbk or the like.',
  });
}

/** A file's text: UTF-8, or what its byte order mark or the user says. Anything else is an error that names the file. */
export function decodeText(bytes: Uint8Array, file: string, reading: Reading = {}): string {
  const encoding = getBOMEncoding(bytes) ?? reading.encoding ?? 'utf-8';
  // Any bytes can be read in a code page, so nothing else would show the mistake.
  if (/^(?:windows|iso-8859)-/.test(encoding) && !isAscii(bytes) && isUtf8(bytes))
    throw new AutomationError(
      'InvalidFile',
      `${file} is UTF-8, and reading it as ${encoding} would damage its accents`,
    );
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: reading.mayBeCut ?? false });
  } catch {
    throw notText(bytes, file, reading);
  }
  if (text.includes('\0')) throw notText(bytes, file, reading);
  return text;
}

function notText(bytes: Uint8Array, file: string, { encoding = 'utf-8', advice }: Reading): AutomationError {
  const loose = legacyHookDecode(bytes, encoding);
  const lines = loose.slice(0, loose.search(/[\uFFFD\0]/)).split(/\r\n?|\n/);
  const place = `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  const isMarked = getBOMEncoding(bytes) !== null;
  if (encoding !== 'utf-8' && !isMarked)
    return new AutomationError('InvalidFile', `${place}: This is not ${encoding} text.`);
  const cause = loose.includes('\0')
    ? 'It is not a text file, or is UTF-32, or UTF-16 without a byte order mark'
    : isMarked
      ? 'Part of it was probably added in another encoding, or it was cut short'
      : 'It was probably saved in a Windows code page ("ANSI")';
  const message = `${place}: This is not UTF-8 text. ${cause}. Save it as UTF-8 (in Excel, "CSV UTF-8").`;
  return new AutomationError('InvalidFile', advice && !isMarked ? `${message} ${advice}` : message);
}

/** What a program printed. It may print any bytes, and its words are still wanted, so this never fails. */
export function decodeOutput(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

export function readTextFile(path: string, maxBytes = MAX_TEXT_FILE_BYTES, reading?: Reading): string {
  return decodeText(readBytes(path, maxBytes), path, reading);
}

/** `text` in the encoding of the bytes that it replaces, with their byte order mark. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  if (/\p{Surrogate}/u.test(text))
    throw new AutomationError(
      'InvalidArgument',
      'The text holds half of a character, which no file can hold',
    );
  const marked = getBOMEncoding(original);
  if (!marked) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, marked === 'utf-8' ? 'utf8' : 'utf16le');
  return marked === 'utf-16be' ? bytes.swap16() : bytes;
}

export function readBytes(path: string, maxBytes = MAX_TEXT_FILE_BYTES): Buffer {
  try {
    if (statSync(path).size <= maxBytes) return readFileSync(path);
  } catch (error) {
    if (systemCode(error) === 'ENOENT') throw new AutomationError('NotFound', `${path} does not exist`);
    throw new AutomationError('InvalidFile', `Cannot read ${path}: ${messageOf(error)}`, { cause: error });
  }
  throw new AutomationError('InvalidFile', `${path} is larger than the limit of ${maxBytes} bytes`);
}
