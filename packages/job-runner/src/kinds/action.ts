import { matchesAny, schemaNodes } from '@terminator-kit/job-model';
import type { ActionUse } from '../actions/action-use.ts';
import type { StepKind } from '../steps/step-types.ts';

const OMITTED = 'left out by --skip-uses';

/** A step that has `uses`. What runs actions is loaded only when a workflow has one. */
export const action: StepKind<ActionUse> = {
  markers: ['uses'],
  gitHubKeys: {
    uses: schemaNodes.text('An action: ./path or owner/repo@ref.'),
    with: schemaNodes.values('Inputs of the action or the called workflow.'),
  },
  read: (written) => ({ uses: written.uses, with: written.with }),
  label: ({ uses }) => uses,
  fitsAction: () => true,
  contextName: ({ uses }) =>
    /^[.$]/.test(uses) ? '__self' : `__${uses.replace(/@.*/, '').replace(/\W/g, '_')}`,
  hasOwnInputs: true,
  omission: ({ uses }, session) => (session.omits(uses) ? OMITTED : undefined),
  async describe({ name, uses }, plan) {
    const what = matchesAny(uses, plan.frame.setting.launch.settings.skipUses)
      ? OMITTED
      : await (await import('../actions/describe-action.ts')).describeAction(uses, plan);
    return [name === undefined ? what : `${uses}: ${what}`];
  },
  prepare: async (list, step, place) =>
    (await import('../actions/javascript.ts')).runPreScript(list, step, place),
  run: async (active) => (await import('../actions/run-action.ts')).runAction(active),
};
