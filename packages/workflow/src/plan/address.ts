import {
  AutomationError,
  decodeText,
  MAX_TEXT_FILE_BYTES,
  messageOf,
  type Progress,
  readTextFile,
  shortPath,
} from '@terminator-kit/core';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const DOWNLOAD_TIMEOUT_MS = 30_000;

export function isWebAddress(address: string): boolean {
  return /^https?:\/\//i.test(address);
}

/** The text at a URL or a path, with the name that messages give it. */
export async function readAddress(
  address: string,
  directory: string,
  progress: Progress,
): Promise<{ text: string; name: string; file?: string }> {
  if (isWebAddress(address) && /\.[cm]?[jt]s$/i.test(address))
    throw new AutomationError(
      'UnsupportedOperation',
      'A TypeScript workflow runs only from a file on this machine',
    );
  if (isWebAddress(address))
    return { text: decodeText(await download(address, progress), address), name: address };
  const file = localFile(address, directory);
  return { text: readTextFile(file), name: shortPath(file), file };
}

export function localFile(address: string, directory: string): string {
  // Not URL parsing: people write file://C:\x, file://./x, and names with spaces or a #.
  const written = address.replace(/^file:\/\/(?:localhost(?=\/))?/i, '').replace(/^\/(?=[a-z]:[\\/])/i, '');
  const spellings = [written, unescapePath(written)];
  const candidates = [directory, '.'].flatMap((folder) => spellings.map((path) => resolve(folder, path)));
  return candidates.find(existsSync) ?? resolve(directory, unescapePath(written));
}

function unescapePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function download(url: string, outer: Progress): Promise<Buffer> {
  return outer.within({ timeoutMs: DOWNLOAD_TIMEOUT_MS, what: `Fetching ${url}` }, async (progress) => {
    try {
      const response = await fetch(url, { signal: progress.signal });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const chunks: Uint8Array[] = [];
      let size = 0;
      for await (const chunk of response.body ?? []) {
        if ((size += chunk.length) > MAX_TEXT_FILE_BYTES)
          throw new Error(`it exceeds ${MAX_TEXT_FILE_BYTES} bytes`);
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    } catch (error) {
      progress.throwIfEnded();
      throw new AutomationError(
        'NotFound',
        `Cannot fetch ${url}: ${messageOf((error as Error).cause ?? error)}`,
      );
    }
  });
}
