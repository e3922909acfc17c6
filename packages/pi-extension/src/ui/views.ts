import { AutomationError } from '@terminator-kit/core';
import type { RunControl, Session } from '@terminator-kit/job-tools';
import { isLive, type RunRecord, statusOf } from '@terminator-kit/run-registry';
import { oneLine } from '../messages.ts';
import type { PiContext } from '../pi-api.ts';
import { inspect } from './inspector.ts';
import { keyLabels } from './keys.ts';
import { framed, lastOf, progressRow } from './layout.ts';
import { RunFeed } from './run-feed.ts';
import { RunPanel } from './run-panel.ts';

const ROWS_WIDGET = 'workflow-progress';
const FOLLOW_WIDGET = 'workflow-follow';
const FOLLOW_REFRESH_MS = 2000;
const FOLLOW_LINES = 12;

/** Everything that the extension draws. At most one of the panel and the follow view is up. */
export class Views {
  readonly #context: PiContext;
  readonly #session: Session;
  readonly #control: RunControl;
  #panel: RunPanel | undefined;
  #followed: RunFeed | undefined;
  #rowsShown = '[]';

  constructor(context: PiContext, session: Session, control: RunControl) {
    this.#context = context;
    this.#session = session;
    this.#control = control;
  }

  updateRows(): void {
    const { runs } = this.#control;
    const rows = JSON.stringify(
      runs.map((run) => [run.displayName, run.executionState, run.executionCursor, run.usage]),
    );
    if (rows === this.#rowsShown || this.#context.mode !== 'tui') return;
    this.#rowsShown = rows;
    if (runs.length === 0) return this.#context.ui.setWidget(ROWS_WIDGET, undefined);
    this.#context.ui.setWidget(
      ROWS_WIDGET,
      (_, theme) => ({
        render: (width) => runs.map((run) => progressRow(run, width, theme)),
        invalidate: () => undefined,
      }),
      { placement: 'belowEditor' },
    );
  }

  async open(record: RunRecord): Promise<string> {
    const feed = new RunFeed(this.#session, record);
    if (this.#context.mode !== 'tui') {
      await feed.terminal.foreground(record);
      return `Brought the terminal of run ${record.runKey} to the front.`;
    }
    this.close();
    const panel = (this.#panel = new RunPanel(this.#context.ui, feed));
    await panel.show();
    return `The panel of run ${record.runKey} is open${panel.viewOnlyReason ? ', view only' : ''}. The user closes it with Esc Esc.`;
  }

  async follow(record: RunRecord): Promise<string> {
    if (this.#context.mode !== 'tui') {
      throw new AutomationError('UnsupportedOperation', 'This session has no screen to pin output on.', {
        hint: 'Use tail_workflow.',
      });
    }
    this.close();
    const feed = (this.#followed = new RunFeed(this.#session, record));
    const dismiss = `${keyLabels().focus} dismiss`;
    await feed.start(FOLLOW_REFRESH_MS, () =>
      this.#context.ui.setWidget(
        FOLLOW_WIDGET,
        (tui, theme) => ({
          render(width) {
            const title = `${oneLine(feed.record.displayName)} · ${statusOf(feed.record)}`;
            const body = lastOf(feed.output, Math.min(FOLLOW_LINES, Math.floor(tui.terminal.rows / 3)));
            return framed({ title, footers: [dismiss], body }, width, (border) => theme.fg('dim', border));
          },
          invalidate: () => undefined,
        }),
        { placement: 'aboveEditor' },
      ),
    );
    return `The output of run ${record.runKey} is pinned above the editor until the user presses ${keyLabels().focus}.`;
  }

  async onFocusKey(): Promise<void> {
    if (this.#panel?.isOpen) return this.#panel.toggleFocus();
    if (this.#followed) return this.close();
    const runs = (await this.#session.list()).sort((a, b) => Number(isLive(b)) - Number(isLive(a)));
    if (runs.length === 0) return this.#context.ui.notify('This session has no workflow runs.', 'info');
    const chosen = await inspect(this.#context.ui, runs);
    if (chosen) await this.open(chosen);
  }

  close(): void {
    this.#panel?.close();
    this.#followed?.stop();
    if (this.#followed) this.#context.ui.setWidget(FOLLOW_WIDGET, undefined);
    this.#panel = this.#followed = undefined;
  }

  dispose(): void {
    this.close();
    if (this.#context.mode === 'tui') this.#context.ui.setWidget(ROWS_WIDGET, undefined);
  }
}
