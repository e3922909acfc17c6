import { MemoryDriver, table } from '@terminator-kit/driver-memory';
import { DRIVER_CONTRACT, runCase, type Subject } from './index.ts';

const ROWS = 60;
const driver = new MemoryDriver();
const app = driver.start('widgets');

function ask() {
  const answer = () => {
    app.events.push(['answered', true]);
    app.close(dialog);
  };
  const dialog = app.open({
    title: 'Are you sure',
    modalFor: window,
    controls: [{ role: 'Button', name: 'Confirm', onPress: answer }],
  });
}

const orders = Array.from({ length: ROWS }, (_, row) => [
  `Order ${String(row + 1).padStart(6, '0')}`,
  `${3 * (row + 1)}`,
]);

const window = app.open({
  title: 'Widgets',
  controls: [
    { role: 'Edit', name: 'Customer' },
    { role: 'Edit', name: 'Passphrase', password: true },
    { role: 'Edit', name: 'Locked', enabled: false },
    { role: 'CheckBox', name: 'Express' },
    { role: 'Slider', name: 'Volume' },
    { role: 'Button', name: 'Inert' },
    { role: 'Button', name: 'Late', enabled: false },
    { role: 'Button', name: 'Keep', onPress: (button) => (button.name = 'Delete') },
    { role: 'Button', name: 'Ask', onPress: ask },
    {
      role: 'Tab',
      children: [
        { role: 'TabItem', name: 'First', selected: true },
        { role: 'TabItem', name: 'Second' },
      ],
    },
    table('Orders', ['Order', 'Amount'], orders),
  ],
});

const subject: Subject = {
  driver,
  pid: app.owner.pid,
  title: 'Widgets',
  rows: ROWS,
  events: () => app.events,
  freeze: () => app.freeze(),
  holdShift() {
    driver.display.heldModifiers.add('Shift');
    return () => driver.display.heldModifiers.clear();
  },
  kill: () => app.exit('SIGKILL'),
};

afterAll(() => driver.close());

describe('the in-memory driver', () => {
  for (const contractCase of DRIVER_CONTRACT) test(contractCase.name, () => runCase(contractCase, subject));
});
