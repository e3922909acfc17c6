import { objectSchema, withTraits } from '@terminator-kit/core';
import { answerFileDialog } from '@terminator-kit/desktop';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineTool } from './context.ts';
import { actionFields, rewriteShared } from './fields.ts';
import { runAction } from './run-action.ts';

export const chooseFile = defineTool({
  name: 'choose_file',
  description: 'Answer the open file dialog with a path, and wait until it closes.',
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema(
    {
      ...actionFields,
      path: withTraits({ kind: 'path', variables: 'parts' }, { type: 'string', minLength: 1 }),
      overwrite: { type: 'boolean', default: false, description: 'Agree to replace the file.' },
    },
    ['path'],
  ),
  listedArguments: ['path', 'overwrite', 'process'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => {
      const path = resolve(call.directory ?? '.', args.path);
      // A portal shows the dialog from a process of its own.
      const inFront = { ...target, preferredPids: args.process ? target.preferredPids : [] };
      const choosing = { ...options, overwrite: args.overwrite, exists: existsSync(path) };
      const outcome = await answerFileDialog(desktop, inFront, path, choosing, call.progress);
      return { outcome, fields: { path } };
    }),
});
