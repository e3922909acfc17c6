import { entryPath, packageRoot } from '@terminator-kit/core';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { connect } from 'node:net';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';

import { project } from '../jobs/testing/project.ts';
import { eventually, run, runBin, succeeded, temporaryFolder, temporaryHome } from '../support/index.ts';
import { isRunning, putOnPath, shellIn } from './shell.ts';

const SEVEN = 'role:Button && name:"7"';
const folderOf = ({ path }, name = 'default') =>
  join(path, '.local/share/terminator/sessions', hostname(), name);
const recordOf = (shell) => JSON.parse(readFileSync(join(folderOf(shell), 'session.json'), 'utf8'));

async function withCalculator(home = temporaryHome()) {
  const shell = shellIn(home);
  const app: number = (await shell.json('open', 'galculator')).application.process_id;
  return { ...shell, app, daemon: recordOf(shell) };
}

test('help, bad usage and closing start no daemon', async () => {
  const shell = shellIn();
  await shell.ok('click', '--help');
  await shell.ok('close');
  for (const args of [['click'], ['tree', '--session', '../up'], ['call', 'nope']])
    expect(await shell.attempt(...args)).toMatchObject({ code: 2, stdout: '' });
  expect(await shell.attempt('watch')).toMatchObject({ code: 1 });
  expect(existsSync(join(shell.path, '.local'))).toBe(false);
});

test('starts that overlap get one daemon, and hold no pipe of a caller that captures them', async () => {
  const shell = shellIn();
  const line = 'echo "$(terminator call run_command --run \'echo $DISPLAY\' --json 3>&1 9>&1 2>/dev/null)"';
  const replies = await Promise.all(Array.from({ length: 6 }, () => shell.sh(line)));
  const sessions = await shell.json('sessions');
  expect(sessions).toHaveLength(1);
  expect(replies.map((reply) => JSON.parse(reply).stdout.trim())).toEqual(Array(6).fill(sessions[0].display));
});

test('sessions are apart, and are chosen by flag or variable', async () => {
  const shell = await withCalculator();
  expect(await shell.sh('TERMINATOR_SESSION=other terminator windows')).toBe('No window is open.\n');
  expect(await shell.sh('TERMINATOR_SESSION=other terminator --session default windows')).toContain(
    'galculator',
  );
  expect(await shell.ok('sessions')).toMatch(/^SESSION.*\ndefault .* hidden +galculator\nother .* hidden\n$/);
  await shell.ok('close', '--session=other');
  expect(isRunning(shell.app)).toBe(true);
});

test('close loses no unsaved document unless it is forced', async () => {
  const shell = shellIn();
  const edit = async (text: string) => {
    await shell.ok('open', 'mousepad', 'note.txt');
    await shell.ok('type', 'role:Edit', text);
  };
  shell.write('note.txt', 'old');
  await edit('kept');
  for (const _ of ['asks', 'is still asking'])
    expect(await shell.attempt('close')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/unsaved work.*note\.txt.*--force/s),
    });
  await shell.ok('click', 'role:Button && name:"Save"', '--may-exit');
  await shell.ok('close');
  expect(shell.read('note.txt')).toBe('kept');

  await edit('dropped');
  await shell.ok('close', '--force');
  expect([shell.read('note.txt'), await shell.json('sessions')]).toEqual(['kept', []]);
});

test('only its user can reach the socket, and only with the token', async () => {
  const shell = await withCalculator();
  const { socket, pid } = shell.daemon;
  const paths = [dirname(socket), socket, folderOf(shell), join(folderOf(shell), 'session.json')];
  expect(paths.map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0, 0]);
  for (const sent of [
    JSON.stringify({ token: 'guess', caller: {}, request: { kind: 'close' } }),
    'nonsense',
    'null',
  ]) {
    const link = connect(socket);
    await once(link, 'connect');
    link.write(`${sent}\n`);
    expect(await text(link)).toBe('{"ready":1}\n');
  }
  expect(await shell.json('sessions')).toMatchObject([{ pid, responding: true }]);
});

test('kill -9 fails the command under way, ends the applications, and is told to the next command', async () => {
  const shell = await withCalculator();
  const running = shell.start('call', 'run_command', '--run', 'echo >> began; sleep 600');
  await eventually(() => existsSync(join(shell.path, 'began')));
  process.kill(shell.daemon.pid, 'SIGKILL');
  expect(await running.finished).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('may have been sent'),
  });
  expect(await shell.json('sessions')).toEqual([]);
  expect(await shell.attempt('windows')).toMatchObject({
    code: 0,
    stdout: 'No window is open.\n',
    stderr: expect.stringContaining('was killed'),
  });
  await eventually(() => !isRunning(shell.app) && !existsSync(dirname(shell.daemon.socket)));
  expect(shell.read('began')).toBe('\n');
});

test('a socket that nobody listens on, and a record that is cut short, are passed over', async () => {
  const shell = shellIn();
  const socket = join(temporaryFolder(), 'socket');
  await run(process.execPath, [
    '-e',
    `net.createServer().listen(process.argv[1], () => process.kill(process.pid, 9))`,
    socket,
  ]);
  expect(statSync(socket).isSocket()).toBe(true);
  mkdirSync(folderOf(shell), { recursive: true });
  for (const record of [
    JSON.stringify({ version: 1, pid: process.pid, pidStart: 'x', socket, token: '' }),
    '{"ver',
  ]) {
    appendFileSync(join(folderOf(shell), 'session.json'), record);
    expect(await shell.ok('windows')).toBe('No window is open.\n');
    await shell.ok('close');
  }
});

test('it listens anew when its socket is cleaned away, and ends when its folder is', async () => {
  const shell = await withCalculator();
  rmSync(dirname(shell.daemon.socket), { recursive: true });
  expect(await shell.ok('windows')).toContain('galculator');
  rmSync(folderOf(shell), { recursive: true });
  await eventually(() => ![shell.daemon.pid, shell.app].some(isRunning));
});

test('one that is frozen is listed as such, and close ends it', async () => {
  const shell = await withCalculator();
  process.kill(shell.daemon.pid, 'SIGSTOP');
  expect(await shell.json('sessions')).toMatchObject([{ responding: false }]);
  await shell.ok('close');
  await eventually(() => ![shell.daemon.pid, shell.app].some(isRunning));
});

test('it ends when idle, but not while a command runs', async () => {
  const shell = shellIn(temporaryHome({ TERMINATOR_SESSION_IDLE_MINUTES: '0.05' }));
  const { stdout } = await shell.json('call', 'run_command', '--run', 'sleep 6; echo $PPID');
  await eventually(() => !isRunning(Number(stdout)));
  expect((await shell.attempt('windows')).stderr).not.toContain('killed');
});

test('being idle loses no unsaved document', async () => {
  const shell = shellIn(temporaryHome({ TERMINATOR_SESSION_IDLE_MINUTES: '0.1' }));
  shell.write('note.txt', 'old');
  await shell.sh('terminator open mousepad note.txt; terminator type role:Edit kept');
  const { pid } = recordOf(shell);
  const idle = async (): Promise<number> => (await shell.json('sessions'))[0].idle_ms;
  // The time starts again once the windows have been asked.
  let longest = 0;
  await eventually(async () => (longest = Math.max(longest, await idle())) > 1500 + (await idle()), 60_000);
  expect(await shell.attempt('click', 'role:Button && name:"Save"', '--may-exit')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('unsaved work'),
  });
  await eventually(() => !isRunning(pid), 60_000);
  expect(shell.read('note.txt')).toBe('kept');
});

test('Ctrl+C cancels the action, and the session goes on', async () => {
  const shell = await withCalculator();
  const running = shell.start('call', 'run_command', '--run', 'echo $$ > pid; sleep 600');
  const pid = await eventually(
    () => (existsSync(join(shell.path, 'pid')) && Number(shell.read('pid'))) || undefined,
  );
  running.child.kill('SIGINT');
  await eventually(() => !isRunning(pid));
  expect(await shell.ok('click', SEVEN)).toContain('+ [Text] 7');
});

test('an environment that cannot work leaves no daemon that would keep it', async () => {
  const shell = shellIn();
  const failed = await runBin('terminator', ['windows'], { env: { ...shell.env, PATH: temporaryFolder() } });
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('Xvfb') });
  await shell.ok('windows');
});

test('an upgrade loses no work, and replaces a daemon that holds none', async () => {
  const shell = shellIn();
  const root = temporaryFolder();
  for (const name of ['dist', 'LICENSE', 'package.json'])
    cpSync(join(packageRoot(), name), join(root, name), { recursive: true });
  symlinkSync(join(packageRoot(), 'node_modules'), join(root, 'node_modules'));
  appendFileSync(join(root, 'dist/session-daemon.js'), '// An earlier build.\n');
  const old = (...args: string[]) =>
    succeeded(run(process.execPath, [join(root, 'dist/terminator.js'), ...args], shell));
  await old('open', 'galculator');
  await old('windows', '--session', 'unused');
  const before = await shell.json('sessions');
  rmSync(join(root, 'dist'), { recursive: true });

  expect(await shell.attempt('click', SEVEN)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('+ [Text] 7'),
    stderr: expect.stringContaining('the version that started it'),
  });
  await shell.ok('screenshot');
  expect((await shell.attempt('call', 'glob_files', '--pattern', '*')).stderr).toContain(
    'An upgrade has removed',
  );
  await shell.ok('save', 'kept.yml');
  expect(shell.read('kept.yml')).toMatch(/galculator.*name:"7"/s);
  await shell.ok('windows', '--session', 'unused');
  const after = await shell.json('sessions');
  expect(after.map(({ pid }, at) => pid === before[at].pid)).toEqual([true, false]);
});

test("mcp run, mcp exec and inspect join it, with the caller's folder and variables", async () => {
  const shell = await withCalculator();
  mkdirSync(join(shell.path, 'work'));
  shell.write(
    'work/sum.yml',
    `variables: { sum: { type: string, from_env: SUM } }
steps:
  - { tool_name: type_into_element, arguments: { process: galculator, text_to_type: '{{sum}}{Enter}' } }
  - { tool_name: run_command, arguments: { run: touch ran } }`,
  );
  expect(await shell.sh("cd work; SUM='6*7' terminator mcp run sum.yml --session default")).toContain(
    '[2/2]',
  );
  expect(readdirSync(join(shell.path, 'work'))).toContain('ran');
  expect(await shell.sh('TERMINATOR_SESSION=default terminator inspect galculator --html page.html')).toMatch(
    /\[Text\] 42/,
  );
  expect(shell.read('page.html')).toContain('galculator');
  expect(await shell.ok('mcp', 'exec', 'get_applications', '--session', 'default')).toContain('galculator');
  expect(await shell.ok('mcp', 'exec', 'get_applications')).not.toContain('galculator');
});

test("on a person's desktop it keeps to what it opened, serves no picture, and closes nothing", async () => {
  const home = temporaryHome();
  const { openDesktop } = await import(entryPath('index'));
  const desktop = await openDesktop({ display: 'private', env: home.env, notify() {} });
  try {
    const variables = (await desktop.run('env -0')).stdout.split('\0').map((line) => line.split(/=(.*)/s, 2));
    const theirs = variables.filter(([name]) =>
      /^(DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR)$/.test(name),
    );
    const env = { ...home.env, ...Object.fromEntries(theirs), TERMINATOR_HEADLESS: '' };
    const shell = await withCalculator({ ...home, env });
    try {
      await desktop.openApplication('mousepad');
      await shell.ok('type', '12');
      await shell.ok('wait', 'process:galculator >> role:Text && name:"12"');
      expect(await shell.attempt('watch')).toMatchObject({ code: 1, stdout: '' });
      await expect(shell.sh('TERMINATOR_HEADLESS=true terminator key 3')).rejects.toThrow(
        'not a hidden display',
      );
      await shell.ok('close');
      expect([shell.daemon.pid, shell.app].map(isRunning)).toEqual([false, true]);
    } finally {
      process.kill(shell.app);
    }
  } finally {
    await desktop.close();
  }
});

test("a job's steps share a session of their own, which ends with the run", async () => {
  const p = project({
    'w.yml': `jobs: { a: { steps: [run: terminator open galculator, run: terminator sessions --json > "$MARKS/list"] } }`,
  });
  putOnPath(p.env);
  await p.ok('run-workflow', 'w.yml');
  const [session] = JSON.parse(p.mark('list'));
  expect(session).toMatchObject({ name: expect.stringMatching(/^run-/), windows: ['galculator'] });
  await eventually(() => !isRunning(session.pid));
});
