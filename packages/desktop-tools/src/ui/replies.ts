import { describeError, hasCode, type ToolCall, type ToolResult } from '@terminator-kit/core';
import {
  absentProcess,
  DEFAULT_PATIENCE_MS,
  type Desktop,
  type Element,
  type ElementSummary,
  findAgain,
  type Found,
  readApp,
  settle,
  summarize,
  type Target,
  verify,
} from '@terminator-kit/desktop';
import { addScreenshots } from '../screen/saved-screenshots.ts';
import type { SharedArguments } from './fields.ts';
import { fallbackUsed, selectorsTried } from './target.ts';
import { treeReply } from './tree-reply.ts';

export type Reply = Record<string, unknown>;

const LONGEST_ECHO = 500;

/** The caller knows what it sent, so a long text is only counted. */
export function echo(text: string): string {
  return text.length > LONGEST_ECHO ? `[${text.length} characters]` : text;
}

/** The fields that say which element a call used. */
export async function elementFields(
  desktop: Desktop,
  target: Target,
  found: Found,
  call: ToolCall,
  now: Element = found,
): Promise<Reply & { element: ElementSummary }> {
  const fallback = fallbackUsed(target, found);
  return {
    element: await summarize(desktop, now, call.progress),
    selector_used: found.selector,
    selectors_tried: selectorsTried(target, found.selector),
    ...(fallback && { fallback }),
    ...(found.matchCount > 1 && { match_count: found.matchCount }),
    ...(found.warnings.length > 0 && { warnings: found.warnings }),
  };
}

/** Completes a reply with the verification, tree and screenshots that its arguments ask for. */
export async function finishReply(
  desktop: Desktop,
  subject: Element | undefined,
  data: Reply,
  args: SharedArguments,
  call: ToolCall & Pick<Target, 'reveal'>,
  window = subject?.window.native,
): Promise<ToolResult> {
  const {
    verify_element_exists: exists,
    verify_element_not_exists: notExists,
    verify_timeout_ms: timeoutMs = 2000,
  } = args;
  if (exists?.trim() || notExists?.trim()) {
    const wanted = { exists: exists?.trim(), notExists: notExists?.trim(), timeoutMs };
    const { details, elapsedMs } = await verify(
      desktop,
      { homePid: subject?.app.owner.pid, reveal: call.reveal },
      wanted,
      call.progress,
    );
    data.verification = {
      ...(data.verification as Reply | undefined),
      passed: true,
      method: 'selector',
      details,
      elapsed_ms: elapsedMs,
    };
    // The effect that the caller named has been seen.
    if (data.effect) data.effect = 'confirmed';
  }
  let parserTree: ToolResult['parserTree'];
  if (args.include_tree_after_action && subject) {
    try {
      const tree = await treeReply(desktop, await settled(desktop, subject, call), args, call);
      Object.assign(data, tree.fields);
      parserTree = tree.parserTree;
    } catch (error) {
      if (hasCode(error, 'Cancelled')) throw error;
      Object.assign(data, { tree_type: 'none', tree_error: describeError(error) });
    }
  }
  await addScreenshots(desktop, window, data, args, call.progress);
  return { data, parserTree };
}

/** The element once its application is at rest; if it has gone, the window now in front. */
async function settled(desktop: Desktop, subject: Element, { progress }: ToolCall): Promise<Element> {
  const app = await settle(
    desktop,
    await readApp(desktop, subject.app.owner, DEFAULT_PATIENCE_MS, progress),
    progress,
  );
  const [front] = app.windows;
  if (!front) throw absentProcess(desktop, app.owner.processName);
  const element = await findAgain(desktop, subject, app, progress);
  return element && !(front.node.modal && element.window !== front) ? element : app.element(front.node);
}
