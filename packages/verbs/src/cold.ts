import { AutomationError, Progress } from '@terminator-kit/core';
import { createRuntime } from '@terminator-kit/sdk';
import { answerOf, checkSessionName, closeSession, listSessions } from '@terminator-kit/session';
import { ask } from '@terminator-kit/session/client';
import { ASKING_MS } from './close-windows.ts';
import { askSession } from './join.ts';
import { BAD_USAGE } from './names.ts';
import { Output } from './output.ts';
import { parseLine } from './parse.ts';
import { printRemark, type VerbRequest } from './requests.ts';

const GREETING_MS = 5000;

/** Runs a verb that no daemon has answered. Help and bad usage start none. Gives the exit code. */
export async function runCold(
  session: string,
  request: VerbRequest,
  ending: Parameters<typeof answerOf>[0] | undefined,
): Promise<number> {
  const output = new Output(printRemark.onRemark, request.words);
  const line = await parseLine(request, createRuntime().registry, process.cwd(), output);
  if (typeof line === 'number') return line;
  try {
    checkSessionName(session);
  } catch (error) {
    output.fail(error);
    return BAD_USAGE;
  }
  try {
    if (ending) answerOf(ending);
    if (line.verb === 'save' || line.verb === 'watch') throw await absent(session);
    if (line.verb !== 'close') return await askSession(session, request, line.display, printRemark);
    if (!line.own.force) await askWindowsToClose(session);
    const closed = await closeSession(session);
    const text = closed ? `Closed the session "${session}".` : (await absent(session)).message;
    output.result({ status: 'success', session, closed }, text);
    return 0;
  } catch (error) {
    output.fail(error);
    return 1;
  }
}

/** Only a refusal stops the closing: a daemon that is stuck, or has lost its display, must still be ended. */
async function askWindowsToClose(session: string): Promise<void> {
  const asking = ask(session, { kind: 'close-windows' }, { greetingMs: GREETING_MS });
  const ending = await Progress.run({ timeoutMs: 2 * ASKING_MS }, (progress) => progress.race(asking)).catch(
    () => undefined,
  );
  if (ending && 'failed' in ending && ending.failed.code === 'Conflict') answerOf(ending);
}

async function absent(session: string): Promise<AutomationError> {
  const others = (await listSessions()).map(({ name }) => name);
  const running = others.length > 0 ? ` Choose one with --session: ${others.join(', ')}.` : '';
  return new AutomationError('NotFound', `No session "${session}" is running.${running}`);
}
