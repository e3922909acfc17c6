import type { ToolCall } from '@terminator-kit/core';
import type { Desktop, Element } from '@terminator-kit/desktop';
import type { DesktopAccess } from './context.ts';
import type { Reply } from './replies.ts';

/** A further listing of a window, beside its tree. One that fails sets its error field, and the call succeeds. */
export interface TreeSource<Arguments> {
  errorField: string;
  wanted(args: Arguments): boolean;
  read(desktop: Desktop, window: Element, args: Arguments, call: ToolCall & DesktopAccess): Promise<Reply>;
}
