import { AutomationError } from '@terminator-kit/core';
import { createRuntime } from '@terminator-kit/sdk';
import { answerOf, checkSessionName, closeSession, listSessions } from '@terminator-kit/session';
import { askSession } from './join.ts';
import { BAD_USAGE } from './names.ts';
import { Output } from './output.ts';
import { parseLine } from './parse.ts';
import { printRemark, type VerbRequest } from './requests.ts';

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
    const closed = await closeSession(session);
    const text = closed ? `Closed the session "${session}".` : (await absent(session)).message;
    output.result({ status: 'success', session, closed }, text);
    return 0;
  } catch (error) {
    output.fail(error);
    return 1;
  }
}

async function absent(session: string): Promise<AutomationError> {
  const others = (await listSessions()).map(({ name }) => name);
  const running = others.length > 0 ? ` Choose one with --session: ${others.join(', ')}.` : '';
  return new AutomationError('NotFound', `No session "${session}" is running.${running}`);
}
