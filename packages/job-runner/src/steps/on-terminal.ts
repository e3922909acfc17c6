import { spawnGroup } from '@terminator-kit/process';
import { type ChildProcess, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';

/** `-p` keeps BASH_ENV for the step's own shell. */
const BASH = ['--norc', '-p', '-c'];
/**
 * Tells us its group and waits for our go-ahead. It turns death by a signal into an exit code: job control
 * would report it on screen, or die of it too.
 */
const GATE = `trap : INT TERM HUP QUIT; echo $$ >&3; read -r _ <&3 || exit
{ "$@" 2>&4 3>&- 4>&-; } 4>&2 2>/dev/null; exit $?`;
/**
 * What a full-screen program that was killed leaves switched on: its keyboard protocol, the alternate screen,
 * a hidden cursor, and reports of the mouse, focus and pastes. Saving the cursor keeps it in place otherwise.
 */
const SCREEN_RESET = String.raw`\e7\e[<u\e[?1049l\e[?25h\e[?1000l\e[?1002l\e[?1003l\e[?1004l\e[?1006l\e[?2004l\e[m`;
/**
 * Node can start a group only in a new session, which has no controlling terminal. Bash's job control gives
 * the step its own group in this session, hands it the terminal, and takes the terminal back. A step that is
 * suspended is resumed, since there is no shell to suspend it to; bash would break out of a loop that did so.
 */
const FOREGROUND = `modes=$(stty -g); trap : INT TERM HUP QUIT; set -m
bash "$@"; status=$?
resume() { echo 'A step cannot be suspended, so it goes on.'; fg >/dev/null; status=$?; [ -z "$(jobs -s)" ] || resume; }
[ -z "$(jobs -s)" ] || resume
[ "$TERM" = dumb ] || printf '${SCREEN_RESET}'
stty "$modes" 2>/dev/null; exit $status`;

/** Starts a program in the foreground of this process's terminal. It waits until `releaseGroup` is called. */
export function spawnOnTerminal(argv: string[], cwd: string, env: NodeJS.ProcessEnv): ChildProcess {
  const [program = '', ...args] = argv;
  // Windows has no job control: every program on a console may read it.
  if (process.platform === 'win32')
    return spawnGroup(program, args, { cwd, env, stdio: 'inherit', windowsHide: false });
  const gated = [...BASH, GATE, 'workflow-mcp', ...argv];
  return spawn('bash', [...BASH, FOREGROUND, 'workflow-mcp', ...gated], {
    cwd,
    env,
    stdio: [0, 1, 2, 'pipe'],
  });
}

/** Lets the program run once `track` has its group, and gives the group: 0 if it ended before it had one. */
export async function releaseGroup(child: ChildProcess, track: (leader: number) => void): Promise<number> {
  if (process.platform === 'win32') {
    track(child.pid ?? 0);
    return child.pid ?? 0;
  }
  const gate = (child.stdio[3] as Duplex).on('error', () => undefined);
  const leader = await new Promise<number>((resolve) => {
    gate.once('data', (line) => resolve(Number(String(line))));
    child.once('exit', () => (gate.destroy(), resolve(0)));
  });
  try {
    if (leader > 0) track(leader);
    gate.write('\n');
  } finally {
    gate.end();
  }
  return leader;
}
