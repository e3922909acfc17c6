import { entryPath } from '@terminator-kit/core';
import { randomUUID } from 'node:crypto';
import { NODES, run, start, temporaryFolder } from '../support/index.ts';
import { userDesktop } from './witness.ts';

// Before 1.14.4, D-Bus made its sockets so by default.
test('a session bus on an abstract socket is reached on every Node', async () => {
  const user = await userDesktop();
  const address = `unix:abstract=/tmp/dbus-${randomUUID()}`;
  const env = { ...user.env, XDG_RUNTIME_DIR: temporaryFolder(), DBUS_SESSION_BUS_ADDRESS: address };
  const bus = start('dbus-daemon', ['--session', '--nofork', `--address=${address}`, '--print-address'], {
    env,
  });
  try {
    await bus.printed(/guid=/);
    for (const node of [NODES[20], NODES[24]]) {
      const { stdout } = await run(node, [entryPath('terminator'), 'doctor'], { env });
      expect(stdout).toMatch(/^ok +Accessibility bus +answers/m);
    }
  } finally {
    await bus.stop();
    await user.person.close();
  }
});
