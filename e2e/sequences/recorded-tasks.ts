import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE_BROWSER, type Site } from '../browser/site.ts';
import { eventually, type Mcp, runBin, startMcp, succeeded, temporaryHome } from '../support/index.ts';

/** Clicks as a model does: it reads the tree, and names a line's number. */
export async function clickListed(mcp: Mcp, line: RegExp, more = {}) {
  const index = await eventually(async () => {
    const { ui_tree } = await mcp.call('get_window_tree');
    return new RegExp(`#(\\d+) ${line.source}`).exec(ui_tree)?.[1];
  });
  return mcp.call('click_element', { index, ...more });
}

interface Task {
  perform(mcp: Mcp, home: string): Promise<unknown>;
  /** The values to lift, as they were used. */
  variables(home: string): Record<string, string>;
  inputs(round: number, home: string): Record<string, string>;
  /** Checks what the application did with the inputs. */
  judge(inputs: Record<string, string>, record): unknown;
}

export const tasks = (site: () => Site): Record<string, Task> => ({
  mousepad: {
    async perform(mcp, home) {
      await mcp.call('open_application', { app_name: 'mousepad' });
      await clickListed(mcp, /\[(?:Edit|Document)\]/);
      await mcp.call('type_into_element', { text_to_type: 'Dear Ada,{Enter}' });
      await mcp.attempt('click_element', { selector: 'name:Nowhere', timeout_ms: 0 });
      await mcp.call('press_key_global', { key: 'Ctrl+S' });
      await mcp.call('type_into_element', {
        selector: 'role:dialog >> role:Edit',
        text_to_type: join(home, 'letter.txt'),
        timeout_ms: 30_000,
      });
      await clickListed(mcp, /\[Button\] Save /);
    },
    variables: (home) => ({ name: 'Ada', file: join(home, 'letter.txt') }),
    inputs: (round, home) => ({ name: `"Zoë" no. ${round}`, file: join(home, `note ${round}.txt`) }),
    judge: ({ name, file }) => expect(existsSync(file) && readFileSync(file, 'utf8')).toBe(`Dear ${name},\n`),
  },
  calculator: {
    async perform(mcp) {
      await mcp.call('open_application', { app_name: 'galculator' });
      for (const key of ['7', '\\*', '6', '=']) await clickListed(mcp, new RegExp(`\\[Button\\] ${key} `));
      await mcp.call('run_command', {
        engine: 'js',
        run: 'return { shown: (await desktop.locator("role:Text && attr:IsKeyboardFocusable").first()).name() }',
      });
    },
    variables: () => ({ first: '7', second: '6' }),
    inputs: (round) => ({ first: String(2 + (round % 4)), second: String(9 - (round % 3)) }),
    judge: ({ first, second }, { env }) => expect(env.shown).toBe(String(first * second)),
  },
  form: {
    async perform(mcp) {
      await mcp.call('navigate_browser', { url: site().url('/form') });
      await clickListed(mcp, /\[Edit\] Customer/);
      await mcp.call('type_into_element', { selector: 'role:Edit && name:Customer', text_to_type: 'Ada' });
      await clickListed(mcp, /\[Edit\] Secret/);
      await mcp.call('type_into_element', { text_to_type: 'hunter2' });
      await clickListed(mcp, /\[CheckBox\] Express/);
      await mcp.call('select_option', { selector: 'role:ComboBox && name:Country', option_name: 'Brazil' });
      await mcp.call('click_element', { selector: 'role:Button && name:Send order' });
      await mcp.call('wait_for_element', { selector: 'name:Order received', timeout_ms: 30_000 });
    },
    variables: () => ({ customer: 'Ada', country: 'Brazil' }),
    inputs: (round) => ({ customer: `Bo & Co ${round}`, country: 'Chile', password: `pass ${round}!` }),
    judge: ({ customer, country, password }) =>
      expect(site().submissions.at(-1)).toMatchObject({ customer, country, secret: password, express: 'on' }),
  },
});

/** Does the task through an MCP client, and gives the text that save_sequence wrote. */
export async function record(task: Task, file = 'task.yml'): Promise<string> {
  const { path, env } = temporaryHome(OFFLINE_BROWSER);
  const mcp = await startMcp({ env });
  try {
    await task.perform(mcp, path);
    await mcp.call('save_sequence', { path: file, variables: task.variables(path) });
    return readFileSync(join(path, file), 'utf8');
  } finally {
    await mcp.close();
  }
}

/** Replays on a fresh display, in a maximized window, with the round's own inputs. */
export async function replay(task: Task, yaml: string, round: number): Promise<void> {
  const { path, env } = temporaryHome(OFFLINE_BROWSER);
  const inputs = task.inputs(round, path);
  const resized = yaml.replace(/\n\n(?= {2}- id: )/, '\n  - { tool_name: maximize_window }\n');
  writeFileSync(join(path, 'task.yml'), resized);
  const args = ['mcp', 'run', 'task.yml', '--json', '--inputs', JSON.stringify(inputs)];
  const result = JSON.parse(await succeeded(runBin('terminator', args, { env })));
  expect([result.results[1].tool_name, result.warnings]).toEqual(['maximize_window', undefined]);
  task.judge(inputs, result);
}
