import { Progress } from '@terminator-kit/core';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Bus, DAEMON } from './bus.ts';

const folder = mkdtempSync(join(tmpdir(), 'bus-'));
// Both sides keep the cookie there.
process.env.HOME = folder;
let daemon: ChildProcess;

const ask = (bus: Bus, member: string, ...body: string[]) =>
  Progress.run({ timeoutMs: 30_000 }, (progress) =>
    progress.race(bus.call({ ...DAEMON, member, signature: 's'.repeat(body.length), body })),
  );

async function joinNewBus(listen: string, auth: string): Promise<Bus> {
  const config = join(folder, 'bus.conf');
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/></policy>';
  writeFileSync(config, `<busconfig><listen>${listen}</listen>${auth}${policy}</busconfig>`);
  daemon = spawn('dbus-daemon', [`--config-file=${config}`, '--print-address'], { env: process.env });
  const [address] = await once(daemon.stdout!, 'data');
  return Bus.at(String(address).trim());
}

afterEach(async () => daemon.kill() && (await once(daemon, 'exit')));
afterAll(() => rmSync(folder, { recursive: true }));

const UNIX = [`unix:path=${folder}/a%20bus`, '<auth>EXTERNAL</auth>'] as const;
const LOOPBACK = 'tcp:host=127.0.0.1,port=0';

test.each([
  UNIX,
  [LOOPBACK, '<auth>DBUS_COOKIE_SHA1</auth>'],
  [LOOPBACK, '<auth>ANONYMOUS</auth><allow_anonymous/>'],
])('joins %s by %s', async (listen, auth) => {
  expect(await ask(await joinNewBus(listen, auth), 'Hello')).toEqual([':1.0']);
});

test('a bus that does not let us in fails the call, and says so', async () => {
  const bus = await joinNewBus(LOOPBACK, '<auth>EXTERNAL</auth>');
  await expect(ask(bus, 'Hello')).rejects.toThrow(/did not let us in|connection has closed/);
});

test('thousands of calls each get their own answer, and one that cannot be sent harms none', async () => {
  const bus = await joinNewBus(...UNIX);
  await ask(bus, 'Hello');
  const names = Array.from({ length: 3000 }, (_, at) => (at === 7 ? 'a\0b' : `org.nobody.N${at}`));
  const errors = await Promise.all(names.map((name) => ask(bus, 'GetNameOwner', name).catch(String)));
  expect(errors.map((error) => /org\.nobody\.N\d+|null character/.exec(error)[0])).toEqual(
    names.with(7, 'null character'),
  );
});

test('calls under way, and later ones, fail once the bus has ended', async () => {
  const bus = await joinNewBus(...UNIX);
  await ask(bus, 'Hello');
  daemon.kill('SIGSTOP');
  const unanswered = ask(bus, 'GetId').catch((error) => error);
  daemon.kill('SIGKILL');
  expect((await unanswered).applicationGone).toBe(true);
  await expect(ask(bus, 'GetId')).rejects.toMatchObject({ applicationGone: true });
});
