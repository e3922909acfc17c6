import { packageRoot } from '@terminator-kit/core';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { double, runBin, tool, withPath } from './support.ts';
import { withDouble } from './widgets.ts';

test("the Calculator example and self-test run on a stand-in for the Store application, whose frame is another process's", async (t) => {
  const [frame, content] = ['ApplicationFrameHost.exe', 'CalculatorApp.exe'].map((name) =>
    spawn(double(name), { stdio: 'ignore' }),
  );
  t.after(() => [content, frame].forEach((child) => child!.kill()));
  const { env, ledger } = withDouble({ ...withPath(), Path: double('') });

  const { code, stdout, stderr } = await runBin(
    'terminator',
    ['mcp', 'run', join(packageRoot(), 'examples', 'calculator-windows.yml')],
    { env },
  );
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /42 \+ 8 = 50/);
  const { applications } = await tool('get_applications_and_windows_list', {}, env);
  assert.deepEqual(
    applications.map(({ process_name, pid }) => [process_name, pid]),
    [['CalculatorApp.exe', content!.pid]],
  );
  assert.deepEqual(
    ledger().map(({ objects, blocks, misuses }) => objects + blocks + misuses),
    [0, 0],
  );

  await tool('minimize_window', { pid: content!.pid, selector: 'role:Window' }, env);
  const minimized = (await tool('get_applications_and_windows_list', {}, env)).applications;
  assert.equal(minimized.find(({ name }) => name === 'Calculator')?.pid, content!.pid);
  await tool('activate_element', { pid: content!.pid, selector: 'role:Window' }, env);

  const report = (await runBin('terminator', ['doctor', '--self-test'], { env })).stdout;
  assert.match(report, /ok +Accessibility +UI Automation/);
  assert.deepEqual(
    report.match(/^\w+ +Calculator: \w+/gm),
    ['open', 'add', 'screenshot', 'close'].map((step) => `ok    Calculator: ${step}`),
    report,
  );
});
