import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Row, sideBySide, timed } from './rows.ts';
import { commandPath, NODE } from './subject.ts';

const ROUNDS = 15;
const MOST_TIMES_NODE = 3;
/** Presses that follow each other more closely are held back, and no agent is that quick. */
const BETWEEN_CLICKS_MS = 300;

const COUNTER = `import gi, itertools
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window, box, label, button, counts = Gtk.Window(), Gtk.Box(), Gtk.Label(label="0"), Gtk.Button(label="Add"), itertools.count(1)
button.connect("clicked", lambda _: label.set_text(str(next(counts))))
box.add(label), box.add(button), window.add(box), window.show_all(), Gtk.main()`;

/** Whole commands in running sessions, beside a Node that does nothing. */
export async function benchmarkShell(): Promise<Row[]> {
  const home = mkdtempSync(join(tmpdir(), 'bench-shell-'));
  const env = { HOME: home, PATH: process.env.PATH, TERMINATOR_HEADLESS: 'true' };
  const node = (...args: string[]): string =>
    execFileSync(NODE, args, { env, encoding: 'utf8', stdio: 'pipe' });
  const terminator = (...args: string[]): string => node(commandPath('terminator'), ...args);
  const measure = (expected: RegExp, ...args: string[]): Promise<number> =>
    timed(() => {
      const printed = terminator(...args);
      if (!expected.test(printed)) throw new Error(`terminator ${args.join(' ')} printed:\n${printed}`);
    });
  try {
    terminator('open', 'galculator');
    terminator('open', '--session=counter', '/usr/bin/python3', '--', '-c', COUNTER);
    let round = 0;
    const { peer, ...ours } = await sideBySide(ROUNDS, {
      'tree on galculator': () => measure(/@\d+ \[Button\] 7/, 'tree'),
      'read on galculator': () => measure(/^\d/, 'read', 'role:Text'),
      'click on a window of two controls': () =>
        measure(/^ok: .*\+ \[Text\] \d/s, 'click', 'name:Add', '--session=counter'),
      async 'click on galculator'() {
        await sleep(BETWEEN_CLICKS_MS);
        return measure(/^ok: .*\+ \[Text\] \d/s, 'click', `role:Button && name:"${round++ % 2 ? 'C' : 7}"`);
      },
      peer: () => timed(() => node('-e', '0')),
    });
    return Object.entries(ours).map(([work, ms]) => ({
      work: `A warm ${work}`,
      ours: ms,
      peer,
      peerName: 'node -e 0',
      unit: 'ms',
      target: `${MOST_TIMES_NODE}× at most`,
      met: ms <= MOST_TIMES_NODE * peer,
    }));
  } finally {
    for (const name of ['default', 'counter']) terminator('close', '--force', '--session', name);
    rmSync(home, { recursive: true, force: true });
  }
}
