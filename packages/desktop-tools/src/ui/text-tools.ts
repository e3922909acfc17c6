import { objectSchema, withTraits } from '@terminator-kit/core';
import {
  editText,
  findPassages,
  inContext,
  locate,
  readParagraphs,
  textHolderOf,
} from '@terminator-kit/desktop';
import { defineTool } from './context.ts';
import { actionFields, readFields, rewriteShared } from './fields.ts';
import { finishReply } from './replies.ts';
import { runAction } from './run-action.ts';
import { toTarget } from './target.ts';

const LISTED_MATCHES = 50;

const readText = defineTool({
  name: 'read_text',
  description: "Read all the text of a document, field or window's document, on screen or not.",
  effect: 'read',
  input: objectSchema({
    ...readFields,
    find: withTraits(
      { kind: 'text' },
      { type: 'string', minLength: 1, description: 'Give only where this occurs.' },
    ),
  }),
  listedArguments: ['selector', 'process', 'find'],
  rewrite: rewriteShared,
  async run(args, call) {
    const desktop = await call.desktop(call.progress);
    const found = await locate(desktop, toTarget(args, call), {}, call.progress);
    const holder = textHolderOf(found);
    const paragraphs = await readParagraphs(desktop, holder, call.progress);
    const matches = args.find === undefined ? undefined : findPassages(paragraphs, args.find);
    const content = matches
      ? { count: matches.length, matches: matches.slice(0, LISTED_MATCHES).map(inContext) }
      : { text: paragraphs.map(({ text }) => text).join('\n') };
    return finishReply(desktop, found, { selector: found.app.selectorFor(holder), ...content }, args, call);
  },
});

const selectText = defineTool({
  name: 'select_text',
  description: 'Find a passage in a document or field and select it, replace it, or put the caret beside it.',
  effect: 'input',
  recording: { readsBack: true },
  input: objectSchema({
    ...actionFields,
    text: withTraits({ kind: 'text', variables: 'whole' }, { type: 'string', description: 'Case counts.' }),
    occurrence: { type: 'integer', minimum: 1, description: 'From 1; needed if there are several.' },
    replace_with: withTraits({ kind: 'text', variables: 'words' }, { type: 'string' }),
    all: { type: 'boolean', description: 'Replace every occurrence.' },
    caret: {
      type: 'string',
      enum: ['start', 'end'],
      description: 'Of the passage, or else of the document.',
    },
  }),
  listedArguments: ['selector', 'process', 'text', 'occurrence', 'replace_with', 'all', 'caret'],
  rewrite: rewriteShared,
  run: (args, call) =>
    runAction(args, call, {}, async ({ desktop, target, options }) => {
      const { text, occurrence, caret, all, replace_with: replaceWith } = args;
      const outcome = await editText(
        desktop,
        target,
        { text, occurrence, caret, all, replaceWith },
        options,
        call.progress,
      );
      return {
        outcome,
        fields: replaceWith === undefined ? { passage: outcome.context } : { replaced: outcome.passages },
      };
    }),
});

export const textTools = [readText, selectText];
