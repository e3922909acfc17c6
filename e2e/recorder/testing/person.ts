import { centerOf, type Point } from '@terminator-kit/accessibility';
import { parseYaml } from '@terminator-kit/core';
import { openLinuxDriver } from '@terminator-kit/driver-linux';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { OFFLINE_BROWSER } from '../../browser/site.ts';
import { quietHome } from '../../desktop/testing/applications.ts';
import { soon } from '../../native/witness.ts';
import { eventually, run, runBin, startBin, startMcp, succeeded } from '../../support/index.ts';

/** A desktop at which xdotool plays the person. A server on it says where things are, and sends no input. */
export async function personAtDesktop() {
  const home = quietHome(OFFLINE_BROWSER);
  const driver = await soon((progress) => openLinuxDriver({ display: 'private', env: home.env }, progress));
  const { TERMINATOR_HEADLESS, TERMINATOR_PRIVATE_DISPLAY, ...env } = driver.launcher.environment() as Record<
    string,
    string
  >;
  const mcp = await startMcp({ env });
  const xdotool = (...args: (string | number)[]) => succeeded(run('xdotool', args.map(String), { env }));
  const find = async (selector: string) =>
    (await mcp.call('wait_for_element', { selector, condition: 'visible', timeout_ms: 30_000 })).element;
  const pointAt = async (selector: string): Promise<Point> => {
    const { x, y } = centerOf((await find(selector)).bounds);
    await xdotool('mousemove', x, y);
    return { x, y };
  };
  let count = 0;
  return {
    env,
    home: home.path,
    driver,
    mcp,
    xdotool,
    find,
    pointAt,
    /** A hand takes a moment to get to its target. */
    async click(selector: string, ...options: (string | number)[]) {
      await pointAt(selector);
      await xdotool('sleep', 0.4, 'click', ...(options.length > 0 ? options : [1]));
    },
    type: (text: string) => xdotool('type', '--delay', 30, '--', text),
    press: (...keys: string[]) => xdotool('key', '--delay', 60, ...keys),
    /** Starts `terminator record`, and resolves once it is on. */
    async record(args: string[], file = join(home.path, `flow-${++count}.yml`)) {
      const started = startBin('terminator', ['record', '-o', file, ...args], { env, timeoutMs: 300_000 });
      await started.printed(/Ctrl\+C/);
      const saved = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
      return {
        ...started,
        file,
        saved,
        /** Gives the steps as they were last printed. */
        async finish() {
          started.child.kill('SIGINT');
          const [code] = await new Promise<unknown[]>((resolve) =>
            started.child.once('exit', (...how) => resolve(how)),
          );
          const { stdout, stderr } = started.output;
          if (code !== 0) throw new Error(`The recorder ended with ${code}:\n${stdout}${stderr}`);
          const lines: string[] = [];
          for (const [, number, line] of stdout.matchAll(/^ *(\d+) {2}(.*?)(?: {2}\(replaced\))?$/gm))
            lines[Number(number) - 1] = line!;
          return {
            lines: lines.filter((line) => line !== '(dropped)'),
            stdout,
            yaml: saved(),
            sequence: file.endsWith('.ts') ? undefined : parseYaml(saved(), file).value,
          };
        },
      };
    },
    replay: (file: string, inputs = {}) =>
      runBin('terminator', ['mcp', 'run', file, '--inputs', JSON.stringify(inputs)], { env }),
    /** Opens an application, and puts its window somewhere else and at another size if asked. */
    async open([app_name, ...args]: string[], elsewhere = false): Promise<number> {
      const pid = (await mcp.call('open_application', { app_name, arguments: args })).application.process_id;
      const window = (await xdotool('getactivewindow')).trim();
      if (elsewhere)
        await xdotool('windowmove', '--sync', window, 31, 47, 'windowsize', '--sync', window, 1000, 950);
      return pid;
    },
    async quit(pid: number) {
      process.kill(pid);
      await eventually(
        async () =>
          (await soon((progress) => driver.tree.applications(progress))).every((one) => one.pid !== pid) &&
          driver.windows.list().every((one) => one.pid !== pid),
      );
    },
    async close() {
      await mcp.close();
      await driver.close();
    },
  };
}

export type Person = Awaited<ReturnType<typeof personAtDesktop>>;
