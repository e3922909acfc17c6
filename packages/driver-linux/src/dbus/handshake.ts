import { readTextFile } from '@terminator-kit/core';
import { createHash, randomBytes } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

const hex = (text: string): string => Buffer.from(text).toString('hex');

/** Yields our lines, and is given the peer's answer to each. It returns once we are let in, and throws if we are not. */
export function* handshake(carriesDescriptors: boolean): Generator<string, void, string> {
  const user = hex(String(process.getuid?.() ?? 0));
  let answer = yield `\0AUTH EXTERNAL ${user}`;
  // Only a Unix socket tells the peer who we are.
  if (/^REJECTED.* DBUS_COOKIE_SHA1/.test(answer)) {
    answer = yield `AUTH DBUS_COOKIE_SHA1 ${user}`;
    if (answer.startsWith('DATA ')) answer = yield proofOfCookie(answer.slice('DATA '.length));
  }
  if (/^REJECTED.* ANONYMOUS/.test(answer)) answer = yield 'AUTH ANONYMOUS';
  if (answer.startsWith('DATA')) answer = yield 'DATA';
  if (!answer.startsWith('OK')) throw new Error(`The bus did not let us in: ${answer}`);
  if (carriesDescriptors) yield 'NEGOTIATE_UNIX_FD';
}

function proofOfCookie(challenge: string): string {
  const [keyring = '', id, theirs] = Buffer.from(challenge, 'hex').toString().split(' ');
  let lines: string[];
  try {
    lines = readTextFile(join(process.env.HOME ?? homedir(), '.dbus-keyrings', basename(keyring))).split(
      '\n',
    );
  } catch {
    return 'CANCEL';
  }
  const cookie = lines.map((line) => line.split(' ')).find(([own]) => own === id)?.[2];
  const ours = randomBytes(16).toString('hex');
  const digest = createHash('sha1').update(`${theirs}:${ours}:${cookie}`).digest('hex');
  return cookie ? `DATA ${hex(`${ours} ${digest}`)}` : 'CANCEL';
}
