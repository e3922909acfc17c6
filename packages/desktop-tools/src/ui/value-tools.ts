import { holdsSecret, objectSchema, withTraits } from '@terminator-kit/core';
import { selectOption, selectRows, setRangeValue, setState, setValue } from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import { actionFields, LISTED_ACTION, rewriteShared } from './fields.ts';
import { MASK } from './keyboard-tools.ts';
import { echo } from './replies.ts';
import { runAction } from './run-action.ts';

const setValueTool = defineTool({
  name: 'set_value',
  description: "Write a field's, slider's or cell's value directly, and read it back.",
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema(
    {
      ...actionFields,
      value: withTraits({ kind: 'text', variables: 'words', echoedAs: 'value_set_to' }, { type: 'string' }),
    },
    ['value'],
  ),
  listedArguments: [...LISTED_ACTION, 'value'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => {
      // A caller who names the effect to look for has a field that does not keep the value as given.
      const verify = !args.verify_element_exists && !args.verify_element_not_exists;
      const outcome = await setValue(
        desktop,
        target,
        args.value,
        { ...options, verify, secret: holdsSecret(args.value) },
        call.progress,
      );
      return { outcome, fields: { value_set_to: outcome.secret ? MASK : echo(args.value) } };
    }),
});

const selectOptionTool = defineTool({
  name: 'select_option',
  description: 'Choose an option of a drop-down or list by its exact name. A miss lists the options.',
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema(
    { ...actionFields, option_name: withTraits({ kind: 'text', variables: 'whole' }, { type: 'string' }) },
    ['option_name'],
  ),
  listedArguments: [...LISTED_ACTION, 'option_name'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => ({
      outcome: await selectOption(desktop, target, args.option_name, options, call.progress),
      fields: { option_selected: args.option_name },
    })),
});

const rowFields = {
  add_to_selection: { type: 'boolean', description: 'Keep the other rows selected.' },
  all_matches: { type: 'boolean', description: 'Every row that matches.' },
} as const;

const stateTools = (['selected', 'toggled'] as const).map((kind) =>
  defineTool({
    name: `set_${kind}`,
    unlisted: kind === 'toggled',
    description:
      kind === 'toggled'
        ? 'Switch a check box or toggle on or off, and read it back.'
        : 'Check or select a check box, radio button, tab or list item, or undo that, and read it back.',
    effect: 'input',
    recording: { readsBack: true },
    input: objectSchema({ ...actionFields, state: { type: 'boolean' }, ...rowFields }, ['state']),
    listedArguments: [...LISTED_ACTION, 'state', ...Object.keys(rowFields)],
    rewrite: rewriteShared,
    run: (args, call) =>
      runAction(args, call, {}, async ({ desktop, target, options }) => {
        const fields = { state_set_to: args.state };
        const { add_to_selection: add, all_matches: all } = args;
        if (!add && !all)
          return {
            outcome: await setState(desktop, target, kind, args.state, options, call.progress),
            fields,
          };
        const outcome = await selectRows(
          desktop,
          target,
          args.state,
          { ...options, add, all },
          call.progress,
        );
        return { outcome, fields: { ...fields, rows: outcome.rows } };
      }),
  }),
);

const setRangeValueTool = defineTool({
  name: 'set_range_value',
  unlisted: true,
  description: 'Set a slider or spinner, and read it back.',
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema({ ...actionFields, value: { type: 'number' } }, ['value']),
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => ({
      outcome: await setRangeValue(desktop, target, args.value, options, call.progress),
      fields: { value_set_to: args.value },
    })),
});

export const valueTools = [setValueTool, selectOptionTool, ...stateTools, setRangeValueTool];
