import { AutomationError, messageOf, Progress } from '@terminator-kit/core';
import type { Tab } from './protocols/link.ts';
import { tryEvaluate } from './tab.ts';

const SCRIPT_NAME = 'browser-script.js';
const MOST_LOG_ROWS = 1000;
const IDLE_CHECK_MS = 300;

export interface ScriptOutcome {
  value: unknown;
  /** `[level, ...arguments]` for each call of the script's `console`. */
  logs: unknown[][];
}

interface PageReply {
  json?: string;
  error?: string;
  logs: unknown[][];
}

/** Runs in the page. Values arrive as arguments, never as source, and leave as JSON. */
const RUNNER = `async function (valuesJson) {
  const logs = [];
  const plain = (value) => {
    try { return value instanceof Error ? String(value) : JSON.parse(JSON.stringify(value) ?? 'null'); }
    catch { return String(value); }
  };
  const markup = (_, value) => (value instanceof Element ? value.outerHTML : value);
  const recorder = Object.create(console);
  for (const level of ['log', 'info', 'warn', 'error', 'debug']) {
    recorder[level] = (...values) => {
      if (logs.length < ${MOST_LOG_ROWS}) logs.push([level, ...values.map(plain)]);
      console[level](...values);
    };
  }
  const reply = (key, text) => JSON.stringify({ [key]: text, logs });
  try {
    return reply('json', JSON.stringify(await this(recorder, ...JSON.parse(valuesJson)), markup));
  } catch (thrown) {
    // Firefox's stack has no message, and frames of another form.
    const traced = (stack = '') => /^\\S*@/.test(stack) ? thrown + '\\n' + stack.replace(/^(.*?)@/gm, '    at $1 ') : stack;
    const error = thrown instanceof Error ? traced(thrown.stack).trimEnd() || String(thrown) : plain(thrown);
    return reply('error', typeof error === 'string' ? error : JSON.stringify(error));
  }
}`;

/** Runs `body`, from `toFunctionBody`, in the page's own world. The keys of `globals` must be identifiers. */
export async function runScript(
  tab: Tab,
  body: string,
  globals: Record<string, unknown>,
  progress: Progress,
): Promise<ScriptOutcome> {
  const dialog = new Promise<never>((_, reject) =>
    tab.onDialog(({ type, message }) =>
      reject(
        failure(
          `The script is held up by a dialog (${type}): ${message}`,
          'Click one of its buttons. The script then goes on, but its result is lost.',
        ),
      ),
    ),
  );
  let reply: PageReply;
  try {
    reply = await progress.race(Promise.race([callInPage(tab, body, globals, progress), dialog]));
  } catch (error) {
    if (progress.signal.aborted) await stopIfBusy(tab);
    if (error instanceof AutomationError) throw error;
    throw failure(
      `The page went away before the script finished: ${messageOf(error)}`,
      'If the script navigates, return first and wait for the new page in the next step.',
    );
  }
  if (reply.error !== undefined)
    throw failure(
      `The script threw ${ownFrames(reply.error, body.split('\n').length)}`,
      undefined,
      reply.logs,
    );
  return { value: reply.json === undefined ? undefined : JSON.parse(reply.json), logs: reply.logs };
}

async function callInPage(
  tab: Tab,
  body: string,
  globals: Record<string, unknown>,
  progress: Progress,
): Promise<PageReply> {
  // The block lets a script declare a name that it is also given, while `var x = x` still sees that value.
  const parameters = ['console', ...Object.keys(globals)].join();
  const source = `async (${parameters}) => { {${body}\n} }\n//# sourceURL=${SCRIPT_NAME}`;
  const called = await tab.call(source, RUNNER, JSON.stringify(Object.values(globals)), progress);
  if ('unparsed' in called) throw failure(`The script does not parse: ${called.unparsed}`);
  if ('thrown' in called) throw failure(`The script failed: ${called.thrown}`);
  return JSON.parse(called.json) as PageReply;
}

/** Ends an endless loop, so that the tab stays usable. An idle page is left alone: it would lose its next script. */
async function stopIfBusy(tab: Tab): Promise<void> {
  await Progress.run({ timeoutMs: 5 * IDLE_CHECK_MS }, async (progress) => {
    if (!tab.interrupt || (await tryEvaluate(tab, 'true', IDLE_CHECK_MS, progress))) return;
    await progress.race(tab.interrupt());
  }).catch(() => undefined);
}

/** Keeps the script's own frames. Their columns count our insertions too, so only the lines are given. */
function ownFrames(stack: string, lines: number): string {
  // In Firefox the runner has the same name, and follows the script.
  const isOwn = (frame: string): boolean => Number(frame.split(`${SCRIPT_NAME}:`)[1]?.split(':')[0]) <= lines;
  return stack
    .split('\n')
    .filter((line) => !/^\s+at /.test(line) || isOwn(line))
    .map((line) => (/^\s+at /.test(line) ? line.replace(/(:\d+):\d+/, '$1').replace('at  ', 'at ') : line))
    .join('\n');
}

function failure(message: string, hint?: string, logs: unknown[][] = []): AutomationError {
  return new AutomationError('ScriptFailed', message, {
    hint,
    data: { error_type: 'script_execution_failure', ...(logs.length > 0 ? { logs } : {}) },
  });
}
