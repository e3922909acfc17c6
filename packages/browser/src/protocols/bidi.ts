import { messageOf, Progress } from '@terminator-kit/core';
import { setTimeout } from 'node:timers/promises';
import type { BidiConnection } from 'puppeteer-core/internal/bidi/Connection.js';
import { cannotRead, type Link, type Page, type Tab } from './link.ts';

/** A tab that is stuck must not hold up the list. */
const TITLE_MS = 1500;
const ACTIVATE_MS = 2000;
const END_MS = 5000;
const TURN_MS = 10_000;
const TURN_POLL_MS = 50;
const TAKEN =
  'Firefox serves one script at a time, and another has it. If that run was killed, restart Firefox.';
const LEAVE_DIALOGS = { default: 'ignore', beforeUnload: 'ignore' } as never;

/**
 * Firefox has room for one session, which nobody else can join and which outlives its socket. So each operation
 * takes its turn, and ends the session. Puppeteer's own `connect` would wait for every tab, and answer dialogs.
 */
export async function connectBidi(endpoint: string): Promise<Link> {
  const [{ BidiConnection }, { NodeWebSocketTransport }] = await Promise.all([
    import('puppeteer-core/internal/bidi/Connection.js'),
    import('puppeteer-core/internal/node/NodeWebSocketTransport.js'),
  ]);
  let sent = 0;
  const connection = new BidiConnection(
    endpoint,
    await NodeWebSocketTransport.create(endpoint),
    () => ++sent,
    0,
    0,
  );
  const pid = await startSession(connection).catch((error: unknown) => {
    connection.dispose();
    throw error;
  });
  const contexts = async (): Promise<{ context: string; url: string }[]> =>
    (await connection.send('browsingContext.getTree', { maxDepth: 0 })).result.contexts;
  return {
    pid: () => Promise.resolve(pid),
    async pages(progress) {
      return Promise.all(
        (await progress.race(contexts())).map(async ({ context: id, url }) => {
          const asked = tabOf({ id, url, title: '' }, connection).evaluate<string>('document.title');
          const title = await progress
            .within({ timeoutMs: TITLE_MS }, (part) => part.race(asked))
            .catch(() => '');
          return { id, url, title };
        }),
      );
    },
    async keyOf({ info }) {
      // Ids last only as long as the session, so a tab is known by its place and its site.
      const all = await contexts();
      const place = all.findIndex(({ context }) => context === info.id);
      return `${pid} ${place} ${URL.parse(all[place]?.url ?? '')?.origin}`;
    },
    attach: (page) => Promise.resolve(tabOf(page, connection)),
    async newTab() {
      const { result } = await connection.send('browsingContext.create', {
        type: 'tab' as never,
        background: true,
      });
      return tabOf({ id: result.context, url: 'about:blank', title: '' }, connection);
    },
    closeTab: async (context) => void (await connection.send('browsingContext.close', { context })),
    quit: async () => void (await connection.send('browser.close', {})),
    async disconnect() {
      await Progress.run({ timeoutMs: END_MS }, (part) =>
        part.race(connection.send('session.end', {})),
      ).catch(() => undefined);
      connection.dispose();
    },
  };
}

/** Gives the browser's pid. */
async function startSession(connection: BidiConnection): Promise<number> {
  const capabilities = { alwaysMatch: { unhandledPromptBehavior: LEAVE_DIALOGS } };
  const until = performance.now() + TURN_MS;
  for (; ; await setTimeout(TURN_POLL_MS)) {
    try {
      const { result } = await connection.send('session.new', { capabilities });
      await connection.send('session.subscribe', { events: ['browsingContext'] });
      return Number(result.capabilities['moz:processID']);
    } catch (error) {
      if (!messageOf(error).includes('Maximum number of active sessions')) throw error;
      if (performance.now() > until) throw new Error(TAKEN, { cause: error });
    }
  }
}

function tabOf(info: Page, connection: BidiConnection): Tab {
  const { id: context } = info;
  const target = { context };
  const evaluate = async <T>(expression: string): Promise<T> => {
    const { result } = await connection.send('script.evaluate', {
      // Behind a dialog a page still evaluates, but keeps no promise. It must count as silent.
      expression: `(async () => JSON.stringify([await (${expression})]))()`,
      target,
      awaitPromise: true,
    });
    if (result.type === 'exception') throw cannotRead(result.exceptionDetails.text);
    return (JSON.parse(textOf(result.result)) as [T])[0];
  };
  return {
    info,
    evaluate,
    async call(source, runner, value) {
      const { result } = await connection.send('script.callFunction', {
        // The source comes first, so that its lines keep their numbers.
        functionDeclaration: `(value) => [${source}\n].map((script) => (${runner}).call(script, value))[0]`,
        arguments: [{ type: 'string', value }],
        target,
        awaitPromise: true,
        userActivation: true,
      });
      if (result.type === 'success') return { json: textOf(result.result) };
      const { text } = result.exceptionDetails;
      return text.startsWith('SyntaxError') ? { unparsed: text } : { thrown: text };
    },
    wake: () => evaluate('undefined'),
    onDialog(listener) {
      connection.on('browsingContext.userPromptOpened', (event) => {
        if (event.context === context) listener(event);
      });
    },
    dismissDialog: async () =>
      void (await connection.send('browsingContext.handleUserPrompt', { context, accept: false })),
    async navigate(url) {
      // It answers once the page has the focus, which an open dialog never lets it have.
      await connection.send('browsingContext.activate', { context }, ACTIVATE_MS).catch(() => undefined);
      return new Promise((resolve, reject) => {
        connection.on('browsingContext.downloadWillBegin', (event) => {
          if (event.context === context) resolve({ download: true });
        });
        connection.on('browsingContext.userPromptOpened', (event) => {
          if (event.context === context) resolve({});
        });
        connection.send('browsingContext.navigate', { context, url, wait: 'interactive' as never }).then(
          () => resolve({}),
          (error: Error) => {
            const code = /\b(?:NS_|MOZILLA_PKIX_|SEC_|SSL_)\w+|deniedPortAccess/.exec(messageOf(error))?.[0];
            if (code) resolve({ error: code });
            else reject(error);
          },
        );
      });
    },
    stopLoading: () => evaluate('stop()'),
    async zoom() {
      // The page measures its window in its own pixels, and the browser in the desktop's.
      const [{ result: tree }, { result: all }, width] = await Promise.all([
        connection.send('browsingContext.getTree', { root: context, maxDepth: 0 }),
        connection.send('browser.getClientWindows', {}),
        evaluate<number>('outerWidth'),
      ]);
      const window = all.clientWindows.find((one) => one.clientWindow === tree.contexts[0]?.clientWindow);
      if (!window) throw cannotRead('its window is not listed');
      return window.width / width;
    },
  };
}

function textOf(remote: { type: string; value?: unknown }): string {
  if (typeof remote.value !== 'string') throw cannotRead(`it gave ${remote.type} for a text`);
  return remote.value;
}
