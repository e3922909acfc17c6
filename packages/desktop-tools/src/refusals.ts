import { AutomationError, objectSchema, toolFamily } from '@terminator-kit/core';

const REASONS = {
  gemini_computer_use: 'no model drives the desktop here. Let your MCP client call the tools instead.',
  wait_for_output_parser:
    'Terminator removed it with the declarative parser. Use wait_for_element, and a JavaScript output_parser.',
};

/** Terminator's tools that this product lacks. Their `check` lets a dry run report them too. */
export const refusedTools = Object.entries(REASONS).map(([name, reason]) =>
  toolFamily<object>()({
    name,
    description: `Not supported: ${reason}`,
    effect: 'read',
    unlisted: true,
    input: objectSchema({}),
    rewrite: () => ({}),
    check: () => [{ argument: '', code: 'UnsupportedOperation', message: `not supported: ${reason}` }],
    run: () =>
      Promise.reject(new AutomationError('UnsupportedOperation', `${name} is not supported: ${reason}`)),
  }),
);
