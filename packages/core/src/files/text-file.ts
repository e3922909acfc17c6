import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { readFileSync, statSync } from 'node:fs';
import { AutomationError, messageOf, systemCode } from '../errors.ts';

export const MAX_TEXT_FILE_BYTES = 32 * 1024 * 1024;

interface Reading {
  /** The file is a journal, which a kill may have ended inside its last character. */
  mayBeCut?: boolean;
}

/** A file's text: UTF-8, or what its byte order mark says. Anything else is an error that names the file. */
export function decodeText(bytes: Uint8Array, file: string, { mayBeCut = false }: Reading = {}): string {
  const encoding = getBOMEncoding(bytes) ?? 'utf-8';
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: mayBeCut });
  } catch {
    throw notText(bytes, file);
  }
  if (text.includes('\0')) throw notText(bytes, file);
  return text;
}

function notText(bytes: Uint8Array, file: string): AutomationError {
  const loose = decodeOutput(bytes);
  const line = loose.slice(0, loose.search(/[\uFFFD\0]/)).split(/\r\n?|\n/).length;
  const cause = loose.includes('\0')
    ? 'It is not a text file, or is UTF-16 without a byte order mark'
    : getBOMEncoding(bytes)
      ? 'Part of it was probably added in another encoding, or it was cut short'
      : 'It was probably saved in a Windows code page ("ANSI")';
  const message = `${file}:${line}:1: This is not UTF-8 text. ${cause}. Save it as UTF-8 (in Excel, "CSV UTF-8").`;
  return new AutomationError('InvalidFile', message);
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
