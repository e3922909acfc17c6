import {
  dataDirectory,
  type Fields,
  messageOf,
  type ToolArguments,
  traitsOf,
  writeAtomically,
} from '@terminator-kit/core';
import type { CallRecord } from '../service.ts';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Log } from './log.ts';
import { pruneDaily } from './retention.ts';

const FORMAT_VERSION = 1;
const KEPT_DAYS = 7;
/** Records, and the screenshots that tools save beside them. */
const FILE_NAME = /^\d{8}_\d{6}_.+\.(json|png)$/;

/** An argument that is not declared safe may hold what was typed, a script or a secret. */
function withoutSecrets(args: ToolArguments, fields: Fields): ToolArguments {
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [
      name,
      traitsOf(fields, name).logged ? value : '[not recorded]',
    ]),
  );
}

/** Gives the function that keeps a file for each call. */
export function openExecutionRecords(env: NodeJS.ProcessEnv, log: Log): (call: CallRecord) => void {
  if (/^(1|true)$/i.test(env.TERMINATOR_DISABLE_EXECUTION_LOGS?.trim() ?? '')) return () => undefined;
  const folder = join(dataDirectory(env), 'mediar', 'executions');
  let complained = false;
  pruneDaily(folder, FILE_NAME, KEPT_DAYS);
  return ({ requestId, tool, args, fields, startedAt, durationMs, status, errorType }) => {
    const timestamp = startedAt.toISOString();
    const time = timestamp.slice(0, 19).replace(/[-:]/g, '').replace('T', '_');
    const record = {
      version: FORMAT_VERSION,
      timestamp,
      request_id: requestId,
      tool_name: tool,
      arguments: withoutSecrets(args, fields),
      status,
      error_type: errorType,
      duration_ms: durationMs,
    };
    try {
      const name = `${time}_call_${tool}_${randomBytes(4).toString('hex')}.json`;
      writeAtomically(join(folder, name), `${JSON.stringify(record, null, 2)}\n`);
    } catch (error) {
      if (!complained) log('warn', `Cannot keep execution records in ${folder}: ${messageOf(error)}`);
      complained = true;
    }
  };
}
