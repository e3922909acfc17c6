import { asksForHeadless } from '@terminator-kit/accessibility';
import type { ToolCall } from '@terminator-kit/core';
import { sharedTurn } from '@terminator-kit/desktop';
import type { ScriptContext } from '@terminator-kit/scripting';
import type { SequenceOptions } from '@terminator-kit/workflow';
import type { DesktopConnection, DisplayOptions } from './desktop-connection.ts';

function runFacts(): { usesDesktop: boolean } {
  return { usesDesktop: false };
}

/**
 * A command may start an application, which must appear on the display that later calls drive. So that
 * display is opened first, unless nothing suggests that it will be needed.
 */
export function programEnvironment(
  connection: DesktopConnection,
  { display, env = process.env }: DisplayOptions,
): Pick<ScriptContext, 'environment'> & Pick<SequenceOptions, 'onPlan'> {
  const headless = display === undefined && asksForHeadless(env);
  const isNeeded = ({ sequence, run }: ToolCall): boolean =>
    display === 'private' || (sequence ? run.use(runFacts).usesDesktop : headless);
  return {
    onPlan(tools, { run }) {
      run.use(runFacts).usesDesktop ||= tools.some(({ usesDesktop }) => usesDesktop);
    },
    async environment(call) {
      // The command may be the one that installs what is missing. The next desktop call reports the fault.
      if (isNeeded(call)) await connection.open(call.progress).catch(() => call.progress.throwIfEnded());
      return {
        ...(connection.current?.driver.launcher.environment() ?? env),
        ...sharedTurn(call.turn ?? call.run),
      };
    },
  };
}
