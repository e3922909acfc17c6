import type { CallToolResult, ImageContent } from '@modelcontextprotocol/server';
import {
  AutomationError,
  hasCode,
  Progress,
  type Question,
  Scope,
  toAutomationError,
  type Tool,
  type ToolArguments,
  type ToolImage,
  type ToolResult,
} from '@terminator-kit/core';
import type { Caller } from './caller.ts';
import { failureReply } from './failure.ts';
import type { PageStore } from './page-store.ts';
import { DEFAULT_MAX_CHARS, LEAST_MAX_CHARS, NEXT_PAGE_TOOL } from './pages.ts';
import type { ToolService } from './service.ts';

/** What a transport adds to a call. */
export interface CallOrigin {
  /** Names the call in events and logs. */
  requestId: string;
  signal?: AbortSignal;
  directory?: string;
  /** Is given the call's outcome, which settles only once its work has stopped. */
  onWork?(outcome: Promise<CallToolResult>): void;
}

export type Ask = (question: Question, signal: AbortSignal) => Promise<string | undefined>;

interface CallSetting {
  service: ToolService;
  pages: PageStore;
  stateless: boolean;
  caller: Caller;
  /** Absent if the client cannot show a question. */
  ask?: Ask;
  connection: Scope;
  /** `max_chars`, as the client gave it. */
  budget: unknown;
  signal: AbortSignal;
  origin: CallOrigin;
}

export const AFFINITY =
  'Indexes, questions and pages need a session, and this server knows none for this request. Behind a load balancer, turn on session affinity by the Mcp-Session-Id header; otherwise connect again.';

/** Runs a tool and shapes its outcome for MCP. Only an unknown tool is thrown. */
export async function callTool(
  name: string,
  args: ToolArguments,
  setting: CallSetting,
): Promise<CallToolResult> {
  const { service, pages, origin } = setting;
  const tool = service.registry.get(name);
  const startedAt = new Date();
  const start = performance.now();
  let maxChars = service.paging === false ? Infinity : DEFAULT_MAX_CHARS;
  let result: ToolResult;
  let failure: AutomationError | undefined;
  try {
    if (service.paging !== false) maxChars = readBudget(setting.budget);
    result = await run(name, service.paging === false ? args : withBudget(tool, args, maxChars), setting);
  } catch (error) {
    failure = toAutomationError(error);
    if (failure.code === 'Internal') service.log?.('error', `${name}: ${stackOf(failure)}`);
    const needsSession = setting.stateless && hasCode(error, 'StaleIndex');
    result = { data: failureReply(name, needsSession ? withAffinityHint(failure) : failure) };
  }
  const { data, images = [] } = result;
  const reply = typeof data === 'string' ? data : withWarning(data, service.caveat?.(setting.connection));
  service.onCall?.({
    requestId: origin.requestId,
    tool: name,
    args,
    fields: tool.input.properties,
    startedAt,
    durationMs: Math.round(performance.now() - start),
    status: typeof reply === 'string' ? 'success' : String(reply.status),
    errorType: failure?.code,
    reply,
  });
  return {
    content: [...pages.first(reply, maxChars), ...images.map(imageItem)],
    ...(failure && { isError: true }),
  };
}

export function nextPage(pages: PageStore, cursor: unknown, stateless: boolean): CallToolResult {
  try {
    return { content: pages.next(cursor) };
  } catch (error) {
    const failure = toAutomationError(error);
    const reply = failureReply(NEXT_PAGE_TOOL, stateless ? withAffinityHint(failure) : failure);
    return { content: pages.first(reply, DEFAULT_MAX_CHARS), isError: true };
  }
}

function run(name: string, args: ToolArguments, setting: CallSetting): Promise<ToolResult> {
  const { service, caller, connection, origin, signal, stateless } = setting;
  const work = async (progress: Progress): Promise<ToolResult> => {
    const ask = async (question: Question): Promise<string | undefined> => {
      if (stateless || !setting.ask)
        throw new AutomationError('UnsupportedOperation', 'Cannot ask the user', { hint: AFFINITY });
      return progress.race(setting.ask(question, progress.signal));
    };
    const scope = new Scope();
    try {
      return await service.registry.call(name, args, {
        progress,
        connection,
        run: scope,
        directory: origin.directory,
        emit(event) {
          caller.report(event);
          service.onEvent?.(event, origin.requestId);
        },
        ...((setting.ask || stateless) && { ask }),
      });
    } finally {
      // What the tool did stands, so a failed clean-up must not make the caller repeat it.
      await scope.close().catch((error: unknown) => {
        service.log?.('warn', `Cleaning up after ${name} failed: ${stackOf(toAutomationError(error))}`);
      });
    }
  };
  return Progress.run({ signal }, (progress) => progress.within({ signal: origin.signal }, work));
}

function withWarning(reply: Record<string, unknown>, warning: string | undefined): Record<string, unknown> {
  return warning ? { ...reply, warnings: [reply.warnings ?? [], warning].flat() } : reply;
}

function readBudget(given: unknown): number {
  const maxChars = Number(given ?? DEFAULT_MAX_CHARS);
  if (Number.isInteger(maxChars) && maxChars >= LEAST_MAX_CHARS) return maxChars;
  throw new AutomationError(
    'InvalidArgument',
    `"max_chars" must be a whole number of at least ${LEAST_MAX_CHARS}`,
  );
}

/** A tool that declares `max_chars` is told the budget, so that it can shorten its reply more wisely than paging. */
function withBudget(tool: Tool, { max_chars, ...args }: ToolArguments, maxChars: number): ToolArguments {
  return 'max_chars' in tool.input.properties ? { ...args, max_chars: maxChars } : args;
}

function withAffinityHint({ code, message, data, callLog }: AutomationError): AutomationError {
  return new AutomationError(code, message, { data, callLog, hint: AFFINITY });
}

function imageItem({ mimeType, data }: ToolImage): ImageContent {
  return { type: 'image', mimeType, data: Buffer.from(data).toString('base64') };
}

function stackOf(error: AutomationError): string {
  return (error.cause instanceof Error ? error.cause : error).stack ?? error.message;
}
