import { packageRoot } from '@terminator-kit/core';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const step = (id: string, tool_name: string, args: object) => ({ id, tool_name, arguments: args });

export const OPEN = step('open', 'open_application', {
  app_name: '/usr/bin/python3',
  arguments: ['desk.py'],
});
export const SEND = step('send', 'click_element', { selector: 'role:Button && name:Send' });
export const typing = (name: string, text_to_type: string) =>
  step(name, 'type_into_element', { selector: `role:Edit && name:${name}`, text_to_type });
export const awaiting = (text: string, timeout_ms = 3000) =>
  step('check', 'wait_for_element', { selector: `role:Text && name:"${text}"`, timeout_ms });

export const sequence = (steps: object[], more = {}) => JSON.stringify({ ...more, steps });

/** An application whose button shows the first line of ui.txt. */
export const DESK = {
  'desk.py': readFileSync(join(packageRoot(), 'e2e/compare/fixtures/desk.py'), 'utf8'),
  'ui.txt': 'Sent\n',
  '.gitignore': 'starts\n*.html\n',
};
