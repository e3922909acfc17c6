import { plainKey, textToStrokes } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import type { Desktop } from '../desktop.ts';
import { findPassageAgain, type Passage } from '../find/passages.ts';
import type { Found } from '../find/target.ts';
import { label } from '../find/views.ts';
import type { Expectation, Outcome } from '../observe/outcome.ts';
import { type Acted, type ActionOptions, afterDelivery } from './action.ts';
import { perform } from './perform.ts';
import { inputOf } from './state.ts';
import { transact } from './transaction.ts';
import { Typist } from './typist.ts';

const POLL_MS = 20;

/** Selects a passage of the element that has the focus, or puts the caret at an empty one. */
export async function selectSpan(
  desktop: Desktop,
  holder: Found,
  passage: Passage,
  options: ActionOptions,
  progress: Progress,
): Promise<Acted> {
  const { node, span } = passage;
  const expect: Expectation = {
    async unmet(_, reading) {
      if (await isSelected(desktop, passage, reading)) return undefined;
      return span.start === span.end
        ? 'does not have its caret there'
        : 'does not have that passage selected';
    },
  };
  const acted = await perform(
    desktop,
    holder,
    { kind: 'selectSpan', span, on: node },
    options,
    progress,
    expect,
  );
  inputOf(desktop).caretPlacedIn = node.owner.pid;
  return acted;
}

async function isSelected(
  desktop: Desktop,
  { node, text, span }: Passage,
  progress: Progress,
): Promise<boolean> {
  const now = await desktop.ask(node.owner, progress, async (attended) =>
    desktop.driver.tree.selectionIn?.(node, attended),
  );
  return now?.start === span.start && now.text === text.slice(span.start, span.end);
}

/** Replaces passages of the element that has the focus. The last goes first, so that the others stay where they are. */
export function replaceSpans(
  desktop: Desktop,
  holder: Found,
  passages: readonly Passage[],
  { text, expect }: { text: string; expect: Expectation },
  options: ActionOptions,
  progress: Progress,
): Promise<Outcome> {
  const { tree } = desktop.driver;
  const typist = new Typist(desktop, holder, options.patienceMs);
  const replace = async (planned: Passage, sending: Progress): Promise<void> => {
    const passage = await findPassageAgain(desktop, holder, planned, sending);
    const { node, span } = passage;
    if (await tree.perform(node, { kind: 'replaceSpan', span, text }, sending)) return;
    // As keys, these would leave the field or submit it.
    const typable =
      !/[\t\r\n]/.test(text) && (await tree.perform(node, { kind: 'selectSpan', span }, sending));
    const until = performance.now() + tree.pacing(node.owner.pid).treeLagMs;
    for (
      let last = false;
      !typable || !(await isSelected(desktop, passage, sending));
      last = performance.now() >= until
    ) {
      if (!typable || last)
        throw new AutomationError(
          'UnsupportedOperation',
          `${label(node)} has no way to replace that passage`,
        );
      await sending.sleep(POLL_MS);
    }
    const strokes = text === '' ? [plainKey('Backspace')] : textToStrokes(text);
    await typist.type({ strokes, hold: 'element' }, 0, sending);
    await typist.land(0, sending);
  };
  const send = async (sending: Progress): Promise<void> => {
    for (const [done, passage] of passages.toReversed().entries()) {
      await replace(passage, sending).catch((error: unknown) => {
        const failure = afterDelivery(error);
        if (done > 0) Object.assign(failure.data, { delivered: true, replaced: done });
        throw failure;
      });
    }
  };
  return transact(desktop, holder, { send, expect }, options, progress);
}
