import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/** With these Firefox looks up no name, so it reaches nothing but this machine's loopback. */
const OFFLINE_PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'termsofuse.bypassNotification': true,
};

export function offlineFirefoxProfile(folder: string): string {
  const lines = Object.entries(OFFLINE_PREFERENCES).map(
    ([name, value]) => `user_pref("${name}", ${value});\n`,
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'user.js'), lines.join(''));
  return folder;
}

/** Serves an order form on loopback. It keeps each order, with a file as its name and text, and each address asked for. */
export async function startShop() {
  const orders: Record<string, string>[] = [];
  const visits: string[] = [];
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url!, 'http://shop');
    visits.push(pathname + search);
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (pathname === '/order')
      return response.end(readFileSync(new URL('../fixtures/order.html', import.meta.url)));
    if (pathname === '/notice') return response.end('<script>alert("Closed today")</script>');
    if (pathname === '/receipt') {
      response.setHeader('content-type', 'text/csv');
      response.setHeader('content-disposition', `attachment; filename=receipt-${orders.length}.csv`);
      return response.end(`name\n${orders.at(-1)?.name}\n`);
    }
    if (pathname !== '/submit') return response.writeHead(404).end('<title>No such page</title>Gone');
    const headers = { 'content-type': request.headers['content-type']! };
    const fields = [...(await new Response(await buffer(request), { headers }).formData())];
    const texts = fields.map(async ([name, value]) => [
      name,
      typeof value === 'string' ? value : `${value.name}:${await value.text()}`,
    ]);
    orders.push(Object.fromEntries(await Promise.all(texts)));
    response.end(
      `<title>Thanks</title><div>Order number ${4710 + orders.length}</div><a href="/receipt">Receipt</a>`,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: (path: string) => origin + path,
    orders,
    visits,
    close: () => void server.close().closeAllConnections(),
  };
}
