import type { Progress, ToolCall, ToolResult } from '@terminator-kit/core';
import {
  type Acted,
  type ActionOptions,
  afterDelivery,
  closeTooltip,
  DEFAULT_PATIENCE_MS,
  type Desktop,
  type Element,
  type Found,
  type Outcome,
  shorten,
  type Target,
  withInputLock,
} from '@terminator-kit/desktop';
import { outline } from '../screen/action-marks.ts';
import { presentForPicture, revealer } from '../screen/subject.ts';
import type { DesktopAccess } from './context.ts';
import type { SharedArguments } from './fields.ts';
import { elementFields, finishReply, type Reply } from './replies.ts';
import { DialogGuard, waiveVerification } from './replay-checks.ts';
import { toTarget } from './target.ts';
import { arrangeWindow, oweFocus } from './window-care.ts';

/** Changes listed in a reply that did not ask for all of them. */
const SHORT_DIFF_LINES = 30;

/** Follows an action for a recording. It sees each element before the input, which may take that away. */
export interface Witness {
  found: (element: Found, progress: Progress) => Promise<void>;
  foundDestination: (element: Found, progress: Progress) => Promise<void>;
  acted: (outcome: ActionReport['outcome'], progress: Progress) => Promise<void>;
}

export interface ActionContext {
  witness?: Witness;
  desktop: Desktop;
  target: Target;
  options: ActionOptions;
}

export interface ActionReport {
  outcome: Acted | (Outcome & { window?: Element });
  /** The tool's own fields. */
  fields?: Reply;
}

/** Runs one input action under the input lock, with the window care, verification and reply that all share. */
export async function runAction(
  args: SharedArguments,
  call: ToolCall & DesktopAccess & { witness?: Witness },
  { restoresFocus = true }: { restoresFocus?: boolean },
  action: (context: ActionContext) => Promise<ActionReport>,
): Promise<ToolResult> {
  const desktop = await call.desktop(call.progress);
  const { witness } = call;
  const guard = args.expected_dialogs && new DialogGuard(desktop, args.expected_dialogs, args);
  const target: Target = {
    ...toTarget(args, call),
    reveal: revealer(desktop, args),
    clearView: (window, progress) => closeTooltip(desktop, window, progress),
    async onFound(found, progress) {
      await guard?.before(found.app, progress);
      await witness?.found(found, progress);
    },
  };
  const manages = args.enable_window_management !== false;
  const options: ActionOptions = {
    bringToFront: manages && args.bring_to_front !== false,
    patienceMs: Math.max(DEFAULT_PATIENCE_MS, target.timeoutMs),
    mayExit: args.may_exit,
    settle: args.ui_diff_before_after || guard !== undefined,
    mustChange: call.expectsEffect,
    arrange: (window, progress) => arrangeWindow(desktop, window, args, call.run, progress),
    announce: args.highlight_before_action
      ? (element, progress) => outline(desktop, element, args.highlight_style, progress)
      : undefined,
  };
  return withInputLock(desktop, call.progress, async () => {
    const previous = desktop.driver.windows.list().find(({ active }) => active);
    const { outcome, fields } = await action({ desktop, target, options, witness });
    try {
      await witness?.acted(outcome, call.progress);
      await guard?.after(outcome.app, call.progress);
      const subject = 'element' in outcome ? outcome.element : outcome.window;
      if (subject && manages && (args.restore_focus ?? restoresFocus))
        oweFocus(desktop, previous, subject.app.owner.pid, call.run);
      if (args.include_window_screenshot)
        await presentForPicture(desktop, subject?.window.native, args, call);
      const described =
        'element' in outcome && outcome.app
          ? await elementFields(desktop, target, outcome.element, call, outcome.after)
          : undefined;
      if (described) described.element.text = shorten(described.element.text);
      const warnings = [...outcome.warnings, ...('element' in outcome ? outcome.element.warnings : [])];
      const reply = {
        ...outcomeFields(outcome, args),
        ...described,
        ...(warnings.length > 0 && { warnings }),
        ...fields,
      };
      const asked = await waiveVerification(desktop, subject, reply, args, call.progress);
      const finishing = finishReply(desktop, subject, reply, asked, { ...call, reveal: target.reveal });
      const waits = asked.verify_element_exists || asked.verify_element_not_exists;
      return await (guard && waits ? guard.around(finishing, outcome.app, call.progress) : finishing);
    } catch (error) {
      throw afterDelivery(error);
    }
  });
}

function outcomeFields(
  { effect, changes, openedWindows, closedWindows }: Outcome,
  args: SharedArguments,
): Reply {
  const left = args.ui_diff_before_after ? 0 : changes.length - SHORT_DIFF_LINES;
  const lines =
    left > 0
      ? [
          ...changes.slice(0, SHORT_DIFF_LINES),
          `… and ${left} more; get_window_tree shows the window as it is now`,
        ]
      : changes;
  return {
    effect,
    ui_diff: lines.length > 0 ? lines.join('\n') : 'No UI changes detected',
    has_ui_changes: lines.length > 0,
    ...(openedWindows.length > 0 && { opened_windows: openedWindows }),
    ...(closedWindows.length > 0 && { closed_windows: closedWindows }),
  };
}
