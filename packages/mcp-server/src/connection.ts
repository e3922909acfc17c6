import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type McpRequestContext,
  ProtocolErrorCode,
  type RequestId,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { type AutomationError, hasCode, messageOf, Scope, type ToolArguments } from '@terminator-kit/core';
import { Caller } from './caller.ts';
import type { PageStore } from './page-store.ts';
import { BUDGET, NEXT_PAGE_TOOL } from './pages.ts';
import type { CallReply, RoundTrips } from './round-trips.ts';
import type { ToolService } from './service.ts';
import type { SessionHandle } from './session-handle.ts';
import { type Ask, type CallOrigin, callTool, nextPage } from './tool-call.ts';
import { listTools } from './tool-list.ts';

interface ConnectionOptions {
  pages: PageStore;
  roundTrips: RoundTrips;
  /** True when a client that counts on a session has none here, so that nothing is remembered for it. */
  stateless?: boolean;
}

interface ServerOptions {
  /** `modern` is MCP 2026-07-28, and `legacy` any revision that begins with `initialize`. */
  era: McpRequestContext['era'];
  /** What the transport knows about a request beyond its message. */
  originOf?(id: RequestId): CallOrigin | undefined;
  /** Stands in for a session, where the transport has none. */
  handle?: SessionHandle;
}

/** The state that lasts as long as one client is connected, and the MCP servers through which it is reached. */
export class Connection {
  readonly #service: ToolService;
  readonly #options: ConnectionOptions;
  readonly #scope = new Scope();
  readonly #servers = new Set<Server>();
  readonly #running = new Set<Promise<unknown>>();
  readonly #closing = new AbortController();

  constructor(service: ToolService, options: ConnectionOptions) {
    this.#service = service;
    this.#options = options;
  }

  /** The SDK wants one for each revision that a client tries, and under 2026-07-28 for each HTTP request. */
  createServer({ era, originOf, handle }: ServerOptions): Server {
    const service = this.#service;
    const { pages, roundTrips, stateless = false } = this.#options;
    const { name, version } = service;
    const instructions =
      [service.instructions, service.restriction].filter(Boolean).join('\n\n') || undefined;
    const server = new Server({ name, version }, { capabilities: { tools: {}, logging: {} }, instructions });
    this.#servers.add(server);
    server.onclose = () => this.#servers.delete(server);
    server.setRequestHandler('tools/list', () => ({
      tools: handle ? listTools(service).map(handle.offer) : listTools(service),
    }));
    server.setRequestHandler('tools/call', async ({ params }, context): Promise<CallReply> => {
      const { name: tool, arguments: given = {} } = params;
      const { id, envelope, requestState, signal } = context.mcpReq;
      const origin = originOf?.(id);
      const state = era === 'modern' ? requestState<string>() : undefined;
      if (state !== undefined) return roundTrips.resume(state, tool, context, origin);
      if (tool === NEXT_PAGE_TOOL && service.paging !== false)
        return nextPage(pages, given.cursor, stateless);

      const caller = new Caller(context);
      const declared =
        era === 'modern'
          ? (envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY]
          : server.getClientCapabilities();
      const run = (ask: Ask, signal: AbortSignal): Promise<CallToolResult> => {
        const args = handle?.removeFrom(given) ?? given;
        const reach = { caller, origin, signal, ask: showsForms(declared) ? ask : undefined };
        const outcome = this.#call(tool, args, context, reach);
        this.#track(outcome);
        origin?.onWork?.(outcome);
        return handle ? outcome.then(handle.announce) : outcome;
      };
      if (era === 'modern') return roundTrips.begin(tool, caller, context, run);
      return run((question, within) => caller.ask(question, within), signal);
    });
    return server;
  }

  /** Resolves once no call is running. */
  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  /** Cancels the running calls, waits for them to stop, and drops the client's state. */
  async close(): Promise<void> {
    await Promise.all([...this.#servers].map((server) => server.close()));
    this.#closing.abort();
    await this.idle();
    await this.#scope.close().catch((error: unknown) => {
      this.#service.log?.('warn', `Cleaning up after a client failed: ${messageOf(error)}`);
    });
  }

  #track(call: Promise<unknown>): void {
    const settled: Promise<unknown> = Promise.allSettled([call]).then(() => this.#running.delete(settled));
    this.#running.add(settled);
  }

  async #call(
    name: string,
    args: ToolArguments,
    { mcpReq }: ServerContext,
    reach: { caller: Caller; origin?: CallOrigin; signal: AbortSignal; ask?: Ask },
  ): Promise<CallToolResult> {
    const service = this.#service;
    const { pages, stateless = false } = this.#options;
    try {
      return await callTool(name, args, {
        ...reach,
        service,
        pages,
        stateless,
        connection: this.#scope,
        budget: args.max_chars ?? mcpReq._meta?.[BUDGET],
        signal: AbortSignal.any([reach.signal, this.#closing.signal]),
        origin: reach.origin ?? { requestId: String(mcpReq.id) },
      });
    } catch (error) {
      throw hasCode(error, 'UnknownTool') ? asProtocolError(error, service) : error;
    } finally {
      reach.caller.finish();
    }
  }
}

function showsForms({ elicitation }: ClientCapabilities = {}): boolean {
  // Clients from before forms and links were told apart declare an empty object.
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

function asProtocolError({ message, code }: AutomationError, { restriction }: ToolService): Error {
  return Object.assign(new Error(restriction ? `${message} ${restriction}` : message), {
    code: ProtocolErrorCode.InvalidParams,
    data: { error_type: code },
  });
}
