import { AutomationError, toAutomationError } from '../errors.ts';
import { didYouMean } from '../nearest.ts';
import { prepareArguments } from './tool-arguments.ts';
import type { Tool, ToolArguments, ToolCall, ToolResult } from './tool.ts';

/** The tools that MCP, sequences, the command line and the reference all share. */
export class ToolRegistry {
  readonly #byName = new Map<string, Tool>();

  constructor(tools: Iterable<Tool> = []) {
    for (const tool of tools) this.add(tool);
  }

  add(tool: Tool): void {
    for (const name of [tool.name, ...(tool.aliases ?? [])]) {
      if (this.#byName.has(name)) throw new AutomationError('Internal', `Two tools are named ${name}`);
      this.#byName.set(name, tool);
    }
  }

  /** Every tool, unlisted ones too. */
  get tools(): Tool[] {
    return [...new Set(this.#byName.values())];
  }

  find(name: string): Tool | undefined {
    return this.#byName.get(name);
  }

  get(name: string): Tool {
    const tool = this.find(name);
    if (tool) return tool;
    throw new AutomationError(
      'UnknownTool',
      `There is no tool "${name}".${didYouMean(name, this.#byName.keys())}`,
    );
  }

  /** A JSON reply gains `action`, `status` and `timestamp` unless the handler set them, and any `warnings`. */
  async call(name: string, given: ToolArguments, call: ToolCall): Promise<ToolResult> {
    const tool = this.get(name);
    const { args, errors, unknown } = await prepareArguments(tool, given, call.sequence);
    const ignored = unknown.map(({ message }) => message);
    if (errors.length > 0 || unknown.some(({ refused }) => refused)) {
      const problems = [...errors.map(({ message }) => message), ...ignored];
      throw new AutomationError(errors[0]?.code ?? 'InvalidArgument', problems.join('\n'));
    }
    call.progress.throwIfEnded();
    const result = await tool.run(args, call).catch((error: unknown) => {
      throw ignored.length > 0 ? withWarnings(toAutomationError(error), ignored) : error;
    });
    if (typeof result.data === 'string')
      return { ...result, data: [result.data, ...ignored.map((text) => `warning: ${text}`)].join('\n') };
    const { warnings: own = [], ...fields } = result.data;
    const warnings = [...ignored, ...(own as string[])];
    const data = { action: name, status: 'success', ...fields, timestamp: new Date().toISOString() };
    return { ...result, data: warnings.length > 0 ? { ...data, warnings } : data };
  }
}

/** A misspelt argument is often why a call failed. */
function withWarnings(
  { code, message, hint, callLog, data, cause }: AutomationError,
  warnings: string[],
): AutomationError {
  const hints = hint === undefined ? warnings : [hint, ...warnings];
  return new AutomationError(code, message, {
    hint: hints.join('\n'),
    callLog,
    data: { ...data, warnings },
    cause,
  });
}
