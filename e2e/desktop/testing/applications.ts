import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Home, type Mcp, temporaryFolder, temporaryHome } from '../../support/index.ts';

export const fixture = (name: string) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));

/** Settings that keep the applications off the network and free of first-run dialogs. */
const SETTINGS = {
  '.config/glib-2.0/settings/keyfile': '[org/gnome/calculator]\nrefresh-interval=0\n',
  '.config/libreoffice/4/user/registrymodifications.xcu': readFileSync(fixture('libreoffice.xcu'), 'utf8'),
};

export function quietHome(extraEnv: Record<string, string> = {}): Home {
  const home = temporaryHome({ GSETTINGS_BACKEND: 'keyfile', ...extraEnv });
  for (const [name, content] of Object.entries(SETTINGS)) {
    mkdirSync(dirname(join(home.path, name)), { recursive: true });
    writeFileSync(join(home.path, name), content);
  }
  return home;
}

/** Opens an application, and gives calls that are aimed at it. */
export async function open(mcp: Mcp, app_name: string, ...args: string[]) {
  const pid: number = (await mcp.call('open_application', { app_name, arguments: args })).application
    .process_id;
  return {
    pid,
    call: (tool: string, selector?: string, more = {}) => mcp.call(tool, { pid, selector, ...more }),
    /** Gives the reply of a call that must fail. */
    async refused(tool: string, selector?: string, more = {}) {
      const { isError, json, text } = await mcp.attempt(tool, { pid, selector, ...more });
      if (!isError) throw new Error(`${tool} succeeded: ${text}`);
      return json;
    },
    tree: async (more = {}): Promise<string> => (await mcp.call('get_window_tree', { pid, ...more })).ui_tree,
  };
}

/** A file for a fixture to log to. `reports` gives what it logged under a name. */
export function fixtureLog() {
  const log = join(temporaryFolder(), 'log');
  const entries = (): [string, unknown][] =>
    (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []).map((line) =>
      JSON.parse(line),
    );
  const reports = (name: string) => entries().flatMap(([what, value]) => (what === name ? [value] : []));
  return { log, reports };
}

/** Opens a window of controls on GTK 3, GTK 4 or Qt. */
export async function openWidgets(mcp: Mcp, toolkit: number | 'qt', rows = 0) {
  const { log, reports } = fixtureLog();
  const command =
    toolkit === 'qt'
      ? [fixture('qt-widgets.py'), log]
      : [fixture('widgets.py'), `${toolkit}`, log, `${rows}`];
  return { ...(await open(mcp, '/usr/bin/python3', ...command)), reports };
}

export type Widgets = Awaited<ReturnType<typeof openWidgets>>;

/** The number that a compact tree gives the first line with `text`. */
export function indexOf(tree: string, text: string): number {
  const index = /#(\d+) /.exec(tree.split('\n').find((line) => line.includes(text)) ?? '')?.[1];
  if (!index) throw new Error(`No numbered line holds ${text}:\n${tree}`);
  return Number(index);
}
