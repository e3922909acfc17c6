import { packageRoot } from '@terminator-kit/core';
import { join } from 'node:path';
import { rounds } from '../desktop/testing/rounds.ts';
import { doTask } from './tasks/task.ts';
import { chosenOptions, swingOrder } from './tasks/toolkits.ts';
import { fixture } from './testing/logs.ts';

const PYTHON = '/usr/bin/python3';
const pythonWith = (gtk) => join(packageRoot(), 'node_modules/.cache/programs', gtk, 'bin/python');

describe.each([
  ["Debian's GTK 4", 'gtk', [PYTHON]],
  ['GTK 4.14', 'gtk', [pythonWith('gtk-4.14')]],
  ['the newest GTK', 'gtk', [pythonWith('gtk-newest')]],
  ['Qt', 'qt', [PYTHON]],
  ['sandboxed GTK 4', 'gtk', [fixture('sandbox.sh'), PYTHON]],
  ['sandboxed Qt', 'qt', [fixture('sandbox.sh'), PYTHON]],
])('%s', (_, toolkit, command) => {
  test.each(rounds)('a menu item and options near and far are chosen by name (round %i)', (round) =>
    doTask(chosenOptions(toolkit, command), round),
  );
});

describe('Swing', () => {
  test.each(rounds)(
    'an order is entered in fields, drop-downs and a table, and menus and a dialog are answered (round %i)',
    (round) => doTask(swingOrder, round),
  );
});
