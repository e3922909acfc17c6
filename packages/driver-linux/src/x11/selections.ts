import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Connection } from './connection.ts';
import { createMailbox, takeProperty } from './properties.ts';
import { EventType, Op } from './wire.ts';

export const MAX_CLIPBOARD_BYTES = 8 * 1024 * 1024;

const INBOX = 'TERMINATOR_CLIPBOARD';
const READ = { timeoutMs: 5000, what: 'Asking the application that holds the clipboard' };

/** What was copied, and what is selected. */
type Selection = 'CLIPBOARD' | 'PRIMARY';

export function ownerOf(x: Connection, selection: Selection): number {
  return x.call(Op.GetSelectionOwner, 0, x.atom(selection)).readUInt32LE(8);
}

/** Nothing unless its owner gives a text. */
export async function readSelection(
  x: Connection,
  selection: Selection,
  progress: Progress,
): Promise<string | undefined> {
  if (ownerOf(x, selection) === 0) return undefined;
  const mailbox = createMailbox(x);
  try {
    return await progress.within(
      READ,
      async (part) =>
        (await convert(x, selection, mailbox, 'UTF8_STRING', part))?.toString('utf8') ??
        (await convert(x, selection, mailbox, 'STRING', part))?.toString('latin1'),
    );
  } finally {
    if (x.isOpen) x.send(Op.DestroyWindow, 0, mailbox);
  }
}

async function convert(
  x: Connection,
  selection: Selection,
  mailbox: number,
  target: string,
  progress: Progress,
): Promise<Buffer | undefined> {
  x.send(Op.ConvertSelection, 0, mailbox, x.atom(selection), x.atom(target), x.atom(INBOX), 0);
  const notice = await x.nextEvent(
    (event) => event[0] === EventType.SelectionNotify && event.readUInt32LE(8) === mailbox,
    progress,
  );
  if (!notice?.readUInt32LE(20)) return undefined;
  const { type, data } = takeProperty(x, mailbox, INBOX);
  if (type !== x.atom('INCR')) return data;
  // Long text comes in pieces, each once we have deleted the last, and ends with an empty one.
  const pieces: Buffer[] = [];
  for (let size = 0; size <= MAX_CLIPBOARD_BYTES;) {
    const piece = await progress.poll(1, () => {
      const taken = takeProperty(x, mailbox, INBOX);
      return taken.type !== 0 && taken.data;
    });
    if (piece.length === 0) return Buffer.concat(pieces);
    pieces.push(piece);
    size += piece.length;
  }
  throw tooLarge('UnsupportedOperation');
}

export function tooLarge(code: 'InvalidArgument' | 'UnsupportedOperation'): AutomationError {
  return new AutomationError(
    code,
    `The clipboard's text is larger than the limit of ${MAX_CLIPBOARD_BYTES} bytes`,
  );
}
