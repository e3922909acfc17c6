import type { DesktopTransport } from '@terminator-kit/scripting';
import * as enums from '../enums.ts';
import * as errors from '../errors.ts';
import { createProxyClasses } from '../proxies.ts';
import { Selector } from '../selector.ts';
import { WindowManager } from '../window-manager.ts';

/** What a sequence's script gets when it imports Terminator's SDK. @public */
export function createScriptSdk(transport: DesktopTransport): Record<string, unknown> {
  return { ...createProxyClasses(transport), Selector, WindowManager, ...enums, ...errors };
}
