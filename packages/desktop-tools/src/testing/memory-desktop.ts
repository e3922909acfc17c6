import { Scope } from '@terminator-kit/core';
import { Desktop } from '@terminator-kit/desktop';
import { type ControlSpec, MemoryDriver } from '@terminator-kit/driver-memory';
import { desktopTools } from '../tool-table.ts';
import { toolCaller } from './call-tool.ts';

/** All the tools, on a desktop in memory with one application whose window holds `controls`. */
export function toolsOn(...controls: ControlSpec[]) {
  const driver = new MemoryDriver();
  const desktop = new Desktop(driver);
  const app = driver.start('shop');
  app.open({ title: 'Shop', controls });
  const tools = desktopTools({ desktop: async () => desktop });
  const connection = new Scope();
  return {
    driver,
    app,
    call: toolCaller(
      tools.map((tool) => () => tool),
      () => ({ connection }),
    ),
  };
}
