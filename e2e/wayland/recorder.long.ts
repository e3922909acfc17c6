import { join } from 'node:path';
import { openWidgets } from '../desktop/testing/applications.ts';
import { eventually, runBin, startBin, startMcp, succeeded, temporaryFolder } from '../support/index.ts';
import { startSway } from './testing/compositors.ts';

test('on sway, what a person sets is recorded from the tree alone, and the limits are said', async () => {
  const desktop = await startSway();
  const { env } = desktop;
  const mcp = await startMcp({ env });
  try {
    const file = join(temporaryFolder(), 'flow.yml');
    const first = await openWidgets(mcp, 3);
    expect(await runBin('terminator', ['record', '-o', file], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Name the application'),
    });
    const recorder = startBin('terminator', ['record', 'python3', '-o', file], { env });
    await recorder.printed(/Ctrl\+C/);
    await first.call('click_element', 'name:Passphrase');
    await first.call('press_key', 'name:Passphrase', { key: '{Home}hunter2' });
    await recorder.printed(/a secret/);
    await first.call('press_key', 'name:Customer', { key: '{Home}Ada' });
    await recorder.printed(/"Ada"/);
    await first.call('click_element', 'name:Express');
    recorder.child.kill('SIGINT');
    const { stdout, stderr } = await recorder.finished;
    expect(stdout).toContain('Saved 3 steps');
    expect(stderr).toMatch(/presses of buttons.* are not/);

    process.kill(first.pid);
    await eventually(
      async () => (await mcp.call('get_applications_and_windows_list')).applications.length === 0,
    );
    const { reports } = await openWidgets(mcp, 3);
    await succeeded(
      runBin('terminator', ['mcp', 'run', file, '--inputs', '{"customer":"Grace","passphrase":"other"}'], {
        env,
      }),
    );
    expect(['Customer', 'Passphrase', 'Express'].map((name) => reports(name).at(-1))).toEqual([
      'Grace',
      'other',
      true,
    ]);
  } finally {
    await mcp.close();
    await desktop.close();
  }
});
