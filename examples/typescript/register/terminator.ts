// Enters a table into the editor Mousepad, saving after each row. Kill it halfway, and resume it:
//   terminator mcp run register
//   terminator mcp run register --start-from-step open
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { createStep, createWorkflow, emit, next, WorkflowError, z } from 'terminator-kit/workflow';

const people = z.array(z.object({ name: z.string(), city: z.string(), born: z.number() }));
const input = z.object({
  table: z.string().default('people.json'),
  register: z.string().default('register.txt'),
});

const linesIn = (file: string) => readFileSync(file, 'utf8').split('\n').filter(Boolean);
const windowOf = (file: string) => `process:mousepad >> role:Window && name:${basename(file)}`;
// The title starts with a star for as long as there are unsaved changes.
const UNSAVED = 'process:mousepad >> role:Window && name:*';

export default createWorkflow({ name: 'Enter people into a register', input })
  .step(
    createStep({
      id: 'read',
      name: 'Read the table',
      async execute({ input }) {
        const table = people.parse(JSON.parse(readFileSync(input.table, 'utf8')));
        appendFileSync(input.register, '');
        const rows = table.map(({ name, city, born }) => `${name} | ${city} | ${born}`);
        return { state: { rows, linesBefore: linesIn(input.register).length } };
      },
    }),
  )
  .step(
    createStep({
      id: 'open',
      name: 'Open the register',
      async execute({ desktop, input, context }) {
        if ((await desktop.locator(UNSAVED).validate(0)).exists)
          throw WorkflowError({
            category: 'business',
            code: 'UNSAVED',
            message: 'The editor may hold half a row. Close it without saving, and resume.',
          });
        if (!(await desktop.locator(windowOf(input.register)).validate(0)).exists) {
          // With no settings to keep, an editor that was killed does not ask about its last session.
          const env = { ...process.env, GSETTINGS_BACKEND: 'memory' };
          spawn('mousepad', ['--disable-server', resolve(input.register)], { env, stdio: 'ignore' }).unref();
        }
        // A kill can come between a save and the note of it, so the register says how many rows have arrived.
        return { state: { entered: linesIn(input.register).length - context.state.linesBefore } };
      },
    }),
  )
  .step(
    createStep({
      id: 'enter',
      name: 'Enter a row',
      condition: ({ context }) => context.state.entered < context.state.rows.length,
      timeout: 60_000,
      async execute({ desktop, input, context }) {
        const { rows, entered } = context.state;
        const editor = await desktop.locator(windowOf(input.register)).first(30_000);
        editor.pressKey('{Ctrl}{End}');
        editor.typeText(rows[entered] ?? '', { clearBeforeTyping: false });
        editor.pressKey('{Enter}');
        editor.pressKey('{Ctrl}s');
        await desktop.verifyElementNotExists(editor, 'role:Window && name:*', 10_000);
        context.setState({ entered: entered + 1 });
        emit.progress(entered + 1, rows.length, 'rows entered');
        return next('enter');
      },
    }),
  )
  .step(
    createStep({
      id: 'check',
      name: 'Check the register',
      execute: async ({ input, context }) => ({
        data: linesIn(input.register).slice(context.state.linesBefore),
      }),
      expect: ({ result, context }) => ({
        success: result.join('\n') === context.state.rows.join('\n'),
        message: 'The register differs from the table',
      }),
    }),
  )
  .build();
