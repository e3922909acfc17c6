import { commandPath, packageVersion } from '@terminator-kit/core';
import { isAlive } from '@terminator-kit/process';
import {
  logCall,
  logEvent,
  openExecutionRecords,
  openLog,
  type Readiness,
  serve,
} from '@terminator-kit/mcp-server';
import type { ServeFlags } from '@terminator-kit/mcp-server/flags';
import { createRuntime, type Runtime } from '@terminator-kit/sdk';
import { AGENT_DESCRIPTION, AGENT_NAME } from './identity.ts';

const WATCH_INTERVAL_MS = 1000;
const READ_ONLY =
  'This server is read-only: it has no tool that opens, clicks, types, writes or runs anything.';

export interface AgentFlags extends ServeFlags {
  readOnly?: boolean;
  watchPid?: number;
}

export async function runAgent(flags: AgentFlags): Promise<void> {
  const log = openLog(AGENT_NAME, process.env, process.stderr);
  const record = openExecutionRecords(process.env, log);
  const version = packageVersion();
  log('info', `${AGENT_NAME} version ${version}, path ${commandPath(AGENT_NAME)}, pid ${process.pid}`);

  const runtime = createRuntime({ readOnly: flags.readOnly, notify: (text) => log('info', text) });
  const ownerEnded = new AbortController();
  const { watchPid } = flags;
  const watch = (): void => {
    if (watchPid === undefined || ownerEnded.signal.aborted || isAlive({ pid: watchPid })) return;
    log('info', `Process ${watchPid} has ended, so this server does too`);
    ownerEnded.abort();
  };
  const watcher = setInterval(watch, WATCH_INTERVAL_MS).unref();
  try {
    await serve(
      {
        name: AGENT_NAME,
        version,
        description: AGENT_DESCRIPTION,
        instructions: runtime.instructions,
        registry: runtime.registry,
        restriction: flags.readOnly ? READ_ONLY : undefined,
        remembers: true,
        caveat: runtime.displayCaveat,
        probe: () => readiness(runtime),
        log,
        onEvent: (event, requestId) => logEvent(log, event, requestId),
        onCall(call) {
          logCall(log, call);
          record(call);
        },
      },
      flags,
      ownerEnded.signal,
    );
  } finally {
    clearInterval(watcher);
    await runtime.close();
  }
}

async function readiness(runtime: Runtime): Promise<Readiness> {
  const start = performance.now();
  const { status, automation } = await runtime.probe();
  return {
    status,
    // Browser scripts go through the browser's debugging port.
    extension_bridge: { status: 'not_needed' },
    automation: { ...automation, check_duration_ms: Math.round(performance.now() - start) },
  };
}
