import type { CDPSession } from 'puppeteer-core';
import { cannotRead, type Link, type Page, type Tab, unreachable } from './link.ts';

export async function connectDevTools(endpoint: string): Promise<Link> {
  const { connect } = await import('puppeteer-core');
  const browser = await connect({
    ...(endpoint.startsWith('ws') ? { browserWSEndpoint: endpoint } : { browserURL: endpoint }),
    defaultViewport: null,
    protocolTimeout: 0,
    // Puppeteer would wait for every tab, and one that shows a dialog never answers.
    targetFilter: (target) => target.type() === 'browser',
  });
  const root = await browser.target().createCDPSession();
  const attach = async (page: Page): Promise<Tab> => {
    const { sessionId } = await root.send('Target.attachToTarget', { targetId: page.id, flatten: true });
    const session = root.connection()?.session(sessionId);
    if (!session) throw unreachable(`The tab "${page.title}" has closed`);
    return tabOf(page, session);
  };
  return {
    async pid() {
      const { processInfo } = await root.send('SystemInfo.getProcessInfo');
      return processInfo.find(({ type }) => type === 'browser')?.id ?? 0;
    },
    async pages(progress) {
      const { targetInfos } = await progress.race(root.send('Target.getTargets'));
      return targetInfos
        .filter(({ type, subtype, url }) => type === 'page' && !subtype && !url.startsWith('devtools:'))
        .map(({ targetId, url, title }) => ({ id: targetId, url, title }));
    },
    keyOf: ({ info }) => Promise.resolve(info.id),
    attach,
    async newTab() {
      const url = 'about:blank';
      return attach({ id: (await root.send('Target.createTarget', { url })).targetId, url, title: '' });
    },
    closeTab: async (targetId) => void (await root.send('Target.closeTarget', { targetId })),
    quit: () => root.send('Browser.close'),
    disconnect: () => browser.disconnect(),
  };
}

function tabOf(info: Page, session: CDPSession): Tab {
  return {
    info,
    async evaluate<T>(expression: string) {
      const { result, exceptionDetails: thrown } = await session.send('Runtime.evaluate', {
        expression,
        returnByValue: true,
      });
      if (thrown) throw cannotRead(thrown.exception?.description ?? thrown.text);
      return result.value as T;
    },
    async call(expression, functionDeclaration, value, progress) {
      const compiled = await session.send('Runtime.evaluate', { expression });
      if (compiled.exceptionDetails)
        return { unparsed: compiled.exceptionDetails.exception?.description ?? '' };
      progress.throwIfEnded();
      const { result, exceptionDetails: thrown } = await session.send('Runtime.callFunctionOn', {
        objectId: compiled.result.objectId,
        functionDeclaration,
        arguments: [{ value }],
        awaitPromise: true,
        returnByValue: true,
        userGesture: true,
      });
      return thrown
        ? { thrown: thrown.exception?.description ?? thrown.text }
        : { json: result.value as string };
    },
    wake: () => session.send('Page.enable'),
    onDialog: (listener) => void session.on('Page.javascriptDialogOpening', listener),
    dismissDialog: () => session.send('Page.handleJavaScriptDialog', { accept: false }),
    async navigate(url) {
      await session.send('Page.bringToFront');
      const { errorText, isDownload } = await session.send('Page.navigate', { url });
      // An error status with no body is still the server's answer, and is reported as one.
      const error = errorText === 'net::ERR_HTTP_RESPONSE_CODE_FAILURE' ? undefined : errorText;
      return { error, download: isDownload };
    },
    stopLoading: () => session.send('Page.stopLoading'),
    interrupt: () => session.send('Runtime.terminateExecution'),
    zoom: async () => (await session.send('Page.getLayoutMetrics')).cssVisualViewport.zoom ?? 1,
  };
}
