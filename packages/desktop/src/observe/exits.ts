import type { Fate, KeyStroke } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { isAlive } from '@terminator-kit/process';
import type { Desktop } from '../desktop.ts';
import { type Element, label } from '../find/views.ts';

/** Whether an action was to end its application: `meant` for Quit, `likely` for the answer to a dialog. */
export type Closing = 'meant' | 'likely';

/** A process outlasts its windows and its connections by a moment. */
const DYING_MS = 300;
const POLL_MS = 10;

const QUITS =
  /(?<!\p{L})(quit|exit|beenden|quitter|salir|esci|sair|afsluiten|выход|выйти)(?!\p{L})|退出|終了/iu;
/** These close a tab or a dialog as often as the application, so they excuse no crash. */
const CLOSES =
  /(?<!\p{L})(close|schließen|fermer|cerrar|chiudi|fechar|sluiten|закрыть)(?!\p{L})|关闭|閉じる|^[×✕]$/iu;
/** "Save and quit" does work first, which a crash would lose. */
const SAVES =
  /(?<!\p{L})(save|apply|send|and|und|et|y|e|en|и)(?!\p{L})|[&+,]|speicher|enregistr|guardar|salva|opslaan|сохран|保存/iu;
const ANSWERS = /^(ok|cancel|yes|no|done|finish|discard|restart|relaunch)\b/i;

export function closingOfPress({ node, window }: Element): Closing | undefined {
  if (node === window.node) return 'likely';
  if (QUITS.test(node.name)) return SAVES.test(node.name) ? 'likely' : 'meant';
  return window.node.dialog || CLOSES.test(node.name) || ANSWERS.test(node.name) ? 'likely' : undefined;
}

export function closingOfKeys(element: Element, strokes: readonly KeyStroke[]): Closing | undefined {
  const last = strokes.at(-1);
  if (!last) return undefined;
  const name = 'key' in last ? last.key : last.character.toLowerCase();
  if (last.modifiers.length > 0) return ['q', 'F4'].includes(name) ? 'meant' : 'likely';
  if (name === 'Escape' || element.window.node.dialog) return 'likely';
  // The letter or the Enter may work a menu, a button or a terminal.
  if (element.node === element.window.node) return 'likely';
  return element.node.editable ? undefined : closingOfPress(element);
}

/** Throws `ApplicationExited` if the element's application has died. One that is known to have quit in order has not. */
export async function requireSurvival(
  desktop: Desktop,
  { node, app }: Element,
  closing: Closing | undefined,
  progress: Progress,
  failure?: Record<string, unknown>,
): Promise<void> {
  if (closing === 'meant') return;
  const { pid, processName } = app.owner;
  const { windows } = desktop.driver;
  // The display may still list the window of a process that is dying, but only a living one answers.
  const listed = windows.list().find((window) => window.pid === pid);
  if (listed)
    await progress
      .within({ timeoutMs: DYING_MS }, (part) => windows.drain(listed.handle, part))
      .catch(() => progress.throwIfEnded());
  const until = performance.now() + DYING_MS;
  const { ended, status } = await progress.poll(POLL_MS, () => {
    const fate = fateOf(desktop, pid);
    const known = fate.ended || windows.list().some((window) => window.pid === pid);
    return (known || performance.now() >= until) && fate;
  });
  const crashed = typeof status === 'string';
  if (!ended || (!crashed && closing === 'likely') || (status === 0 && !failure)) return;
  const how = crashed ? `was ended by ${status}` : status ? `exited with code ${status}` : 'has exited';
  throw new AutomationError(
    'ApplicationExited',
    `${processName} (pid ${pid}) ${how} after input to ${label(node)}`,
    {
      hint: 'What it had not saved may be lost. If this action is meant to close it, set may_exit.',
      data: { ...failure, delivered: true, process: processName, pid, exit_status: status },
    },
  );
}

/** Only a program's parent learns how it ended. */
function fateOf(desktop: Desktop, pid: number): Fate {
  const told = desktop.driver.fateOf?.(pid);
  if (told) return told;
  const launched = desktop.launched.get(pid);
  if (!launched) return { ended: !isAlive({ pid }) };
  const status = launched.exit();
  return { ended: status !== undefined, status };
}
