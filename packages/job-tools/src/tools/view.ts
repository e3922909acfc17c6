import { AutomationError, objectSchema, type Tool, toolFamily } from '@terminator-kit/core';
import type { RunRecord } from '@terminator-kit/run-registry';
import type { Session } from '../session.ts';
import { selectorFields } from './define.ts';

/** Shows a run to the user. Each method settles once the run is on screen; text that it gives is the reply. */
export interface WorkflowView {
  /** Pins the run's live output. */
  follow(record: RunRecord): unknown;
  /** Opens a panel with the run's jobs and terminal. */
  open(record: RunRecord): unknown;
}

const defineViewTool = toolFamily<{ session: Session; view: () => WorkflowView | undefined }>();

function viewTool(action: keyof WorkflowView, description: string): ReturnType<typeof defineViewTool> {
  return defineViewTool({
    name: `${action}_workflow`,
    description,
    effect: 'read',
    input: objectSchema(selectorFields, ['runKey']),
    async run(args, { session, view }) {
      const record = await session.find(args);
      const shown = view();
      if (!shown) {
        throw new AutomationError('UnsupportedOperation', 'This host has no view in which to show a run', {
          hint: 'Read the run with tail_workflow or show_workflow.',
        });
      }
      const reply = await shown[action](record);
      return { data: typeof reply === 'string' ? reply : `The user can now see ${record.runKey}.` };
    },
  });
}

/** The tools that need a screen, which their host draws. */
export function viewTools(session: Session, view: () => WorkflowView | undefined): Tool[] {
  return [
    viewTool(
      'follow',
      "Pin a run's live output above the editor, for the user to watch. To read it yourself, use tail_workflow.",
    ),
    viewTool('open', "Open a run's panel, where the user sees its jobs and terminal and can type to it."),
  ].map((define) => define({ session, view }));
}
