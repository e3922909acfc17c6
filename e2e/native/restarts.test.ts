import { readFileSync } from 'node:fs';
import { eventually, type Mcp, startMcp } from '../support/index.ts';
import { processesWith, userDesktop, witness } from './witness.ts';

let user: Awaited<ReturnType<typeof userDesktop>>;
let mcp: Mcp;

beforeAll(async () => {
  user = await userDesktop();
  mcp = await startMcp({ env: user.env });
});
afterAll(async () => {
  await mcp.close();
  await user.person.close();
});

async function approve(window: ReturnType<typeof witness>) {
  await mcp.call('click_element', { process: 'python3', selector: 'name:Approve' });
  await eventually(() => window.events('approved').length === 1);
}

async function quit() {
  for (const { pid } of user.person.windows.list()) process.kill(pid, 'SIGKILL');
  await eventually(() => user.person.windows.list().length === 0);
}

test("a restarted application is seen, though its window has the old one's id", async () => {
  const [first, second] = [witness(), witness()];
  const old = (await mcp.call('open_application', first.open)).application.process_id;
  await approve(first);
  const [{ handle }] = user.person.windows.list();
  const restart = ['-c', `kill -9 ${old}; exec "$@"`, 'sh', second.open.app_name, ...second.open.arguments];
  const { application } = await mcp.call('open_application', { app_name: 'sh', arguments: restart });
  expect(application.process_id).not.toBe(old);
  expect(user.person.windows.list()).toMatchObject([{ handle, pid: application.process_id }]);
  await approve(second);
  await quit();
});

test('the first call after the accessibility bus has ended works on its successor', async () => {
  await mcp.call('get_applications_and_windows_list');
  const launchers = () =>
    processesWith(`XDG_RUNTIME_DIR=${user.env.XDG_RUNTIME_DIR}`).filter((pid) =>
      readFileSync(`/proc/${pid}/comm`, 'utf8').startsWith('at-spi-bus-laun'),
    );
  const [launcher] = launchers();
  process.kill(launcher, 'SIGTERM');
  await eventually(() => !launchers().includes(launcher));
  const window = witness();
  await mcp.call('open_application', window.open);
  await approve(window);
  expect(launchers()).toHaveLength(1);
});
