import type { LaunchedProcess, LaunchPort } from '@terminator-kit/accessibility';
import { AutomationError, type Progress } from '@terminator-kit/core';
import { findProcess, startDetached } from '@terminator-kit/process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { variablesOf } from '../host/processes.ts';
import { findProgram, missingDependency } from '../host/programs.ts';
import type { Session } from '../session/session.ts';
import { javaBridgeFor } from '../toolkits/swing-bridge.ts';
import { type Command, resolveApplication } from './resolve-application.ts';

/** Inherited by all that a launch starts, so that a program which detaches itself is still recognised. */
const LAUNCH_MARK = 'TERMINATOR_LAUNCH_ID';
const CHROMIUM_FAMILY =
  /^(chromium|chrome$|google-chrome|microsoft-edge|msedge$|brave|vivaldi|opera$|code$|codium$|electron$)/;

export function createLauncher(session: Session): LaunchPort {
  return {
    environment: () => ({ ...session.env }),
    launch: async (application, args, progress) =>
      start(session, withChromiumSwitches(resolveApplication(application, args, session.env)), progress),
    open: async (target, progress) => start(session, openerOf(target, session.env), progress),
  };
}

function withChromiumSwitches(command: Command): Command {
  if (!command.names.some((name) => CHROMIUM_FAMILY.test(name))) return command;
  // Chromium refuses to run its sandbox as root.
  const switches = ['--force-renderer-accessibility', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  return { ...command, args: [...command.args, ...switches] };
}

function openerOf(target: string, env: NodeJS.ProcessEnv): Command {
  const isUrl = /^[a-z][a-z\d+.-]*:/i.test(target) && !existsSync(target);
  // An absolute path cannot be taken for an option.
  const location = isUrl ? target : resolve(target);
  if (!isUrl && !existsSync(location)) throw new AutomationError('NotFound', `${location} does not exist`);
  const xdgOpen = findProgram('xdg-open', env);
  if (xdgOpen) return { program: xdgOpen, args: [location], names: [] };
  const gio = findProgram('gio', env);
  if (gio) return { program: gio, args: ['open', location], names: [] };
  throw missingDependency('Opening a file or URL', ['xdg-open']);
}

async function start(
  session: Session,
  { program, args, names, cwd }: Command,
  progress: Progress,
): Promise<LaunchedProcess> {
  progress.throwIfEnded();
  const id = randomUUID();
  const env = { ...session.env, ...javaBridgeFor(program, session.env), [LAUNCH_MARK]: id };
  const started = await startDetached(program, args, { cwd, env, scope: session.scope });
  return {
    ...started,
    names,
    owns: (other) =>
      descendsFrom(other, started.pid) || variablesOf(other, [LAUNCH_MARK])[LAUNCH_MARK] === id,
  };
}

function descendsFrom(pid: number, ancestor: number): boolean {
  if (pid === ancestor) return true;
  const found = pid > 1 ? findProcess(pid) : undefined;
  return found !== undefined && (found.session === ancestor || descendsFrom(found.parent, ancestor));
}
