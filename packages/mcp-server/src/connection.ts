import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode as RpcCode,
  ListToolsRequestSchema,
  type LoggingLevel,
  LoggingLevelSchema,
  type RequestId,
  SetLevelRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { type AutomationError, hasCode, messageOf, Scope, type ToolArguments } from '@terminator-kit/core';
import { Caller, type RequestExtra } from './caller.ts';
import type { PageStore } from './page-store.ts';
import { BUDGET, NEXT_PAGE_TOOL } from './pages.ts';
import type { ToolService } from './service.ts';
import { type CallOrigin, callTool, nextPage } from './tool-call.ts';
import { listTools } from './tool-list.ts';

interface ConnectionOptions {
  pages: PageStore;
  /** True when the connection lasts for one request, so that nothing is remembered for the next. */
  stateless?: boolean;
  /** What the transport knows about a request beyond its message. */
  originOf?(id: RequestId): CallOrigin | undefined;
}

/** Shared, because each server would otherwise build an Ajv of its own. */
let jsonSchemaValidator: AjvJsonSchemaValidator | undefined;

/** One client's MCP server, and the state that lasts as long as that client is connected. */
export class Connection {
  readonly server: Server;
  readonly #service: ToolService;
  readonly #options: ConnectionOptions;
  readonly #scope = new Scope();
  readonly #running = new Set<Promise<unknown>>();
  #logLevel: LoggingLevel = 'info';

  constructor(service: ToolService, options: ConnectionOptions) {
    this.#service = service;
    this.#options = options;
    const { name, version } = service;
    const instructions =
      [service.instructions, service.restriction].filter(Boolean).join('\n\n') || undefined;
    jsonSchemaValidator ??= new AjvJsonSchemaValidator();
    this.server = new Server(
      { name, version },
      { capabilities: { tools: {}, logging: {} }, instructions, jsonSchemaValidator },
    );
    this.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools(service) }));
    this.server.setRequestHandler(SetLevelRequestSchema, ({ params }) => {
      this.#logLevel = params.level;
      return {};
    });
    this.server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) => {
      const call = this.#call(params.name, params.arguments ?? {}, extra);
      const settled: Promise<unknown> = Promise.allSettled([call]).then(() => this.#running.delete(settled));
      this.#running.add(settled);
      options.originOf?.(extra.requestId)?.onWork?.(call);
      return call;
    });
  }

  /** Resolves once no call is running. */
  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  /** Cancels the running calls, waits for them to stop, and drops the client's state. */
  async close(): Promise<void> {
    await this.server.close();
    await this.idle();
    await this.#scope.close().catch((error: unknown) => {
      this.#service.log?.('warn', `Cleaning up after a client failed: ${messageOf(error)}`);
    });
  }

  async #call(name: string, args: ToolArguments, extra: RequestExtra): Promise<CallToolResult> {
    const service = this.#service;
    const { pages, stateless = false, originOf } = this.#options;
    if (name === NEXT_PAGE_TOOL && service.paging !== false) return nextPage(pages, args.cursor, stateless);
    const levels = LoggingLevelSchema.options;
    const caller = new Caller(extra, (level) => levels.indexOf(level) >= levels.indexOf(this.#logLevel));
    const origin = originOf?.(extra.requestId);
    try {
      return await callTool(name, args, {
        service,
        pages,
        stateless,
        caller,
        canAsk: this.#canAsk(),
        connection: this.#scope,
        budget: args.max_chars ?? extra._meta?.[BUDGET],
        signal: extra.signal,
        origin: origin ?? { requestId: String(extra.requestId) },
      });
    } catch (error) {
      throw hasCode(error, 'UnknownTool') ? asProtocolError(error, service) : error;
    } finally {
      caller.finish();
    }
  }

  #canAsk(): boolean {
    const elicitation = this.server.getClientCapabilities()?.elicitation;
    // Clients from before forms and links were told apart declare an empty object.
    return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
  }
}

/** The SDK's own `McpError` would put its number into the message, and the client then adds it again. */
function asProtocolError({ message, code }: AutomationError, { restriction }: ToolService): Error {
  return Object.assign(new Error(restriction ? `${message} ${restriction}` : message), {
    code: RpcCode.InvalidParams,
    data: { error_type: code },
  });
}
