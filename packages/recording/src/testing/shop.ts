import { Progress, Scope, ToolRegistry } from '@terminator-kit/core';
import { Desktop } from '@terminator-kit/desktop';
import { desktopTools } from '@terminator-kit/desktop-tools';
import { MemoryDriver } from '@terminator-kit/driver-memory';
import { commandTools } from '@terminator-kit/scripting';
import { executeSequenceTool } from '@terminator-kit/workflow';
import { recorded } from '../recorder.ts';
import { saveSequenceTool } from '../save-sequence.ts';

/** An application in memory with these controls, and one connection whose calls are recorded. */
export function shop(...controls) {
  const driver = new MemoryDriver();
  const desktop = new Desktop(driver);
  const app = driver.start('shop');
  const window = app.open({ title: 'Shop', controls });
  const access = { desktop: async () => desktop };
  const tools = [...desktopTools(access), ...commandTools({})];
  const registry = new ToolRegistry(tools.map((tool) => recorded(tool, access)));
  registry.add(executeSequenceTool(registry, { saveState: false }));
  registry.add(saveSequenceTool(registry));
  const connection = new Scope();
  const call = (name, args) =>
    Progress.run({}, async (progress) => {
      const run = new Scope();
      const called = registry.call(name, args, { progress, connection, run, emit() {} });
      return (await called.finally(() => run.close())).data;
    });
  const step = (tool_name, args, v) =>
    call('execute_sequence', { steps: [{ tool_name, arguments: args }], inputs: { v } });
  return { app, window, registry, call, step };
}
