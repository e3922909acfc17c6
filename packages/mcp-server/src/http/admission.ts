import {
  ProtocolErrorCode as RpcCode,
  isJSONRPCRequest,
  type JSONRPCRequest,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/server';
import { AutomationError } from '@terminator-kit/core';
import type { Request, Response } from 'express';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { Connection } from '../connection.ts';
import { PageStore } from '../page-store.ts';
import { RoundTrips } from '../round-trips.ts';
import type { ToolService } from '../service.ts';
import { Exchange } from './exchange.ts';
import { refuse } from './guards.ts';
import type { Load } from './load.ts';
import { readWholeNumber } from './settings.ts';

const keyOf = (session: string, id: RequestId): string => JSON.stringify([session, id]);

const isCall = ({ method }: JSONRPCRequest): boolean => method === 'tools/call';

/** A call takes a slot, unless it is always admitted; other requests share one; the rest take none. */
function slotsFor(requests: JSONRPCRequest[], { registry }: ToolService): number {
  const counted = requests.filter(
    (request) => !isCall(request) || !registry.find(String(request.params?.name))?.alwaysAdmitted,
  );
  return counted.length === 0 ? 0 : Math.max(1, counted.filter(isCall).length);
}

function readDirectory(header: string | undefined): string | undefined {
  if (!header) return undefined;
  // Node gives a header's bytes as Latin-1.
  const path = Buffer.from(header, 'latin1').toString();
  if (existsSync(path)) return path;
  throw new AutomationError('InvalidArgument', `x-workflow-dir names ${path}, which does not exist`);
}

/** Decides which POSTs run, for both HTTP transports, and knows those that are running. */
export class Admission {
  readonly #service: ToolService;
  readonly #load: Load;
  readonly #defaultTimeoutMs: number;
  readonly #pages = new PageStore();
  readonly #roundTrips = new RoundTrips();
  readonly #running = new Map<string, Exchange>();

  constructor(service: ToolService, load: Load, defaultTimeoutMs: number) {
    this.#service = service;
    this.#load = load;
    this.#defaultTimeoutMs = defaultTimeoutMs;
  }

  get isIdle(): boolean {
    return this.#running.size === 0;
  }

  connect(stateless = false): Connection {
    return new Connection(this.#service, { pages: this.#pages, roundTrips: this.#roundTrips, stateless });
  }

  /** A connection for a revision that has sessions. */
  async connectSession(session: string, transport: Transport, stateless = false): Promise<Connection> {
    const originOf = (id: RequestId): Exchange | undefined => this.#running.get(keyOf(session, id));
    const connection = this.connect(stateless);
    const server = connection.createServer({ era: 'legacy', originOf });
    // The SDK would drop a cancelled call's reply, and so leave its HTTP response open for ever.
    server.setNotificationHandler('notifications/cancelled', ({ params: { requestId } }) => {
      if (requestId !== undefined) originOf(requestId)?.cancel('The client cancelled the request');
    });
    await server.connect(transport);
    return connection;
  }

  cancelAll(message: string): void {
    for (const exchange of this.#running.values()) exchange.cancel(message);
  }

  /**
   * Answers with a refusal, or runs `deliver` and holds the POST's slots until its work has stopped. An answer
   * takes none, since the call that asked still holds its own.
   */
  async admit(
    session: string,
    request: Request,
    response: Response,
    deliver: (exchange: Exchange, requests: JSONRPCRequest[]) => Promise<void>,
    isAnswer = false,
  ): Promise<void> {
    const requests = [request.body as unknown].flat().filter(isJSONRPCRequest);
    const keys = new Set(requests.map(({ id }) => keyOf(session, id)));
    const slots = isAnswer ? 0 : slotsFor(requests, this.#service);
    const timeoutMs = readWholeNumber('x-request-timeout-ms', request.get('x-request-timeout-ms'), 0);
    const directory = readDirectory(request.get('x-workflow-dir'));
    const invalid = (message: string): void => refuse(response, 400, RpcCode.InvalidRequest, message);
    if (slots > this.#load.limit) return invalid(`A batch may hold at most ${this.#load.limit} tool calls`);
    const free = this.#load.take(slots);
    if (!free) return void response.status(503).set('Retry-After', '1').json(this.#load.status);
    if (keys.size < requests.length || [...keys].some((key) => this.#running.has(key))) {
      free();
      return invalid('Another running request of this session has the same id');
    }

    const requestId = request.get('x-request-id') || randomUUID();
    const exchange = new Exchange(requestId, directory, timeoutMs ?? this.#defaultTimeoutMs);
    for (const key of keys) this.#running.set(key, exchange);
    try {
      response.set('x-request-id', requestId);
      await deliver(exchange, requests);
    } finally {
      await exchange.stopped();
      for (const key of keys) this.#running.delete(key);
      free();
    }
  }
}
