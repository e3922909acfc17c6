import { Progress, Scope, type ToolCall, type ToolDefinition, ToolRegistry } from '@terminator-kit/core';

/** Calls one of the tools that need no desktop, through a registry as every caller does. */
export function toolCaller(
  definitions: ToolDefinition<object>[],
  more: () => Partial<ToolCall> = () => ({}),
) {
  const registry = new ToolRegistry(definitions.map((define) => define({})));
  return (name: string, args: Record<string, unknown>) =>
    Progress.run({}, async (progress) => {
      const call = { progress, connection: new Scope(), run: new Scope(), emit() {}, ...more() };
      return (await registry.call(name, args, call).finally(() => call.run.close())).data;
    });
}
