import {
  Progress,
  Scope,
  type Tool,
  type ToolArguments,
  type ToolCall,
  ToolRegistry,
} from '@terminator-kit/core';

/** Checks the arguments and runs the tool, for a host that is not our MCP server. */
export async function callTool(
  tool: Tool,
  args: ToolArguments,
  signal?: AbortSignal,
  ask?: ToolCall['ask'],
): Promise<string> {
  const { data } = await Progress.run({ signal }, (progress) =>
    new ToolRegistry([tool]).call(tool.name, args, {
      progress,
      connection: new Scope(),
      run: new Scope(),
      emit: () => undefined,
      ask,
    }),
  );
  if (typeof data === 'string') return data;
  const { action, status, timestamp, ...reply } = data;
  return JSON.stringify(reply);
}
