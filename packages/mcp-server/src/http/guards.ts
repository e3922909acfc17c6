import { isSameToken } from '@terminator-kit/core';
import type { Request, RequestHandler, Response } from 'express';
import { BlockList, isIP, isIPv6 } from 'node:net';
import type { HttpSettings } from './settings.ts';

export const REFUSED = -32000;
const UNAUTHORIZED = -32001;

export function refuse(response: Response, status: number, code: number, message: string): void {
  response.status(status).json({ jsonrpc: '2.0', id: null, error: { code, message } });
}

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, '$1');
  return (
    host === 'localhost' ||
    (isIP(address) !== 0 && loopback.check(address, isIPv6(address) ? 'ipv6' : 'ipv4'))
  );
}

/** An address as a URL spells it. */
export function asUrlHost(address: string): string {
  const plain = address.replace(/^::ffff:(?=\d+\.)/, '').toLowerCase();
  return isIPv6(plain) ? `[${plain}]` : plain;
}

/** Keeps out web pages: by Origin those that call across sites, and by Host those that rebind their DNS name. */
export function refuseForeignPages({ host, allowedHosts, cors }: HttpSettings): RequestHandler {
  const isOurName = (name: string, request: Request): boolean =>
    isLoopback(name) ||
    allowedHosts.includes(name) ||
    name === asUrlHost(host) ||
    name === asUrlHost(request.socket.localAddress ?? '');
  return (request, response, next) => {
    const { host: hostHeader = '', origin } = request.headers;
    const target = URL.parse(`http://${hostHeader}`);
    if (!target || !isOurName(target.hostname, request)) {
      const message = `The host "${hostHeader}" is not allowed. Start the server with --allowed-host to allow it.`;
      return refuse(response, 403, REFUSED, message);
    }
    if (origin === undefined || cors) return next();
    const page = URL.parse(origin);
    // Another port of this machine is another program, and so a foreign origin.
    const isOurs = page && isOurName(page.hostname, request) && page.port === target.port;
    if (isOurs || (page && allowedHosts.includes(page.hostname))) return next();
    refuse(
      response,
      403,
      REFUSED,
      `The origin "${origin}" is not allowed. Start the server with --cors to allow it.`,
    );
  };
}

export function requireToken(token: string): RequestHandler {
  return (request, response, next) => {
    const given = /^Bearer +(.*)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    if (isSameToken(given, token)) return next();
    response.set('WWW-Authenticate', 'Bearer');
    refuse(response, 401, UNAUTHORIZED, 'The bearer token is missing or wrong');
  };
}
