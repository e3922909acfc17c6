import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  type CallToolResult,
  LoggingMessageNotificationSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import {
  AutomationError,
  type CallOptions,
  isRecord,
  messageOf,
  packageVersion,
  type ToolArguments,
  type ToolConnection,
  type ToolEvent,
  type ToolResult,
} from '@terminator-kit/core';
import { BUDGET, joinPages, NEXT_PAGE_TOOL, RAW_EVENTS, type Reply } from '@terminator-kit/mcp-server/pages';
import { commandLink } from './command-link.ts';
import { httpLink } from './http-link.ts';
import type { Link } from './link.ts';
import { asError, imagesOf, readPage } from './replies.ts';

/** A sequence has its own limits; this is the longest that a timer can wait. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

interface RemoteOptions {
  url?: string;
  command?: string;
  retry: boolean;
}

/** Calls the tools of another MCP server. It connects on the first call, which can then be cancelled. */
export function connectRemote({ url, command = '', retry }: RemoteOptions): ToolConnection {
  return new RemoteConnection(url === undefined ? commandLink(command) : httpLink(url, retry));
}

class RemoteConnection implements ToolConnection {
  readonly #client = new Client({ name: 'terminator', version: packageVersion() });
  readonly #link: Link;
  #connected: Promise<void> | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  async call(tool: string, args: ToolArguments, options: CallOptions): Promise<ToolResult> {
    const signal = AbortSignal.any([this.#link.lost, options.signal]);
    const { onEvent } = options;
    this.#link.call = { signal, notice: (message) => onEvent?.({ type: 'warning', message }) };
    this.#client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params: { logger, data } }) => {
      if (logger === RAW_EVENTS && isRecord(data)) onEvent?.(data as ToolEvent);
    });
    try {
      const first = await this.#begin(tool, args, signal).catch(async (error: unknown) => {
        if (!this.#link.isSessionEnd?.(error)) throw error;
        await this.#client.close();
        this.#connected = undefined;
        return this.#begin(tool, args, signal);
      });
      const pages: Reply[] = [];
      for (let result = first; ;) {
        const { page, cursor } = readPage(result, typeof pages[0] === 'string');
        pages.push(page);
        if (cursor === undefined) break;
        result = await this.#request(NEXT_PAGE_TOOL, { cursor }, signal);
        if (result.isError)
          throw asError(readPage(result).page, `${tool} has run, but the rest of its reply is lost: `);
      }
      const data = joinPages(pages);
      if (first.isError) throw asError(data);
      return { data, images: imagesOf(first) };
    } catch (error) {
      throw this.#explain(signal.aborted ? signal.reason : error, options.signal);
    }
  }

  async close(): Promise<void> {
    await this.#link.end();
    await this.#client.close();
  }

  async #begin(tool: string, args: ToolArguments, signal: AbortSignal): Promise<CallToolResult> {
    await (this.#connected ??= this.#client.connect(this.#link.open(tool), {
      signal,
      timeout: NO_TIMEOUT_MS,
    }));
    return this.#request(tool, args, signal);
  }

  #request(name: string, args: ToolArguments, signal: AbortSignal): Promise<CallToolResult> {
    const params = { name, arguments: args, _meta: { [RAW_EVENTS]: true, [BUDGET]: this.#link.pageChars } };
    return this.#client.callTool(params, undefined, {
      signal,
      timeout: NO_TIMEOUT_MS,
    }) as Promise<CallToolResult>;
  }

  #explain(error: unknown, cancellation: AbortSignal): AutomationError {
    if (error instanceof AutomationError) return error;
    if (cancellation.aborted) return new AutomationError('Cancelled', 'The call was cancelled');
    const answered = error instanceof McpError && this.#client.transport !== undefined;
    if (!answered) return this.#link.explain(error);
    const message = messageOf(error).replace(/^MCP error -?\d+: /, '');
    return asError({
      message,
      ...(isRecord(error.data) && { error_type: error.data.error_type, data: error.data }),
    });
  }
}
