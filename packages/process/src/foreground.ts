import { type ChildProcess, spawn } from 'node:child_process';
import type { Duplex } from 'node:stream';
import { LINEAGE, lineageOf, MARK_FD } from './family/marks.ts';
import { type MarkedOptions, withMarkFile } from './spawn.ts';

/** Where the outer shell holds the mark's file without bearing the mark. */
const SPARE_FD = 5;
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
 * This shell passes the mark on and does not bear it, so that it survives the step to restore the terminal.
 */
const foreground = (redirection: string): string => `modes=$(stty -g); trap : INT TERM HUP QUIT; set -m
${LINEAGE}=$1 bash "\${@:2}" ${redirection}; status=$?
resume() { echo 'A step cannot be suspended, so it goes on.'; fg >/dev/null; status=$?; [ -z "$(jobs -s)" ] || resume; }
[ -z "$(jobs -s)" ] || resume
[ "$TERM" = dumb ] || printf '${SCREEN_RESET}'
stty "$modes" 2>/dev/null; exit $status`;

/** Starts a program in the foreground of this process's terminal. It waits until `releaseGroup` is called. */
export function spawnInForeground(argv: string[], { mark, cwd, env }: MarkedOptions): ChildProcess {
  const gated = [...BASH, GATE, 'workflow-mcp', ...argv];
  return withMarkFile(mark, [0, 1, 2, 'pipe'], SPARE_FD, (stdio) => {
    const script = foreground(stdio.length > SPARE_FD ? `${MARK_FD}<&${SPARE_FD}-` : '');
    return spawn('bash', [...BASH, script, 'workflow-mcp', lineageOf(mark), ...gated], { cwd, env, stdio });
  });
}

/** Lets the program run once `lead` has its group. If it ends before it has one, `lead` is not called. */
export async function releaseGroup(child: ChildProcess, lead: (leader: number) => void): Promise<void> {
  const gate = (child.stdio[3] as Duplex).on('error', () => undefined);
  const leader = await new Promise<number>((resolve) => {
    gate.once('data', (line) => resolve(Number(String(line))));
    child.once('exit', () => (gate.destroy(), resolve(0)));
  });
  try {
    if (leader > 0) lead(leader);
    gate.write('\n');
  } finally {
    gate.end();
  }
}
