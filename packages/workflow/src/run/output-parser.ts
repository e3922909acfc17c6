import { describeError, readTextFile, toAutomationError } from '@terminator-kit/core';
import { DEFAULT_SCRIPT_TIMEOUT_MS, findScriptFile, runScript } from '@terminator-kit/scripting';
import { fill, fillCode } from '../language/template.ts';
import type { OutputParser } from '../plan/plan.ts';
import type { RunRecord } from './records.ts';
import type { RunContext } from './run-context.ts';

type ParserReport = Pick<RunRecord, 'parsed_output' | 'parser_error' | 'parser_skipped' | 'parser_logs'>;

export async function runParser(
  { source, treeStepId }: OutputParser,
  sequenceResult: RunRecord,
  run: RunContext,
): Promise<ParserReport> {
  if (run.plan.route.end !== undefined) return { parser_skipped: 'The run was limited by end_at_step' };
  if (run.tally.exhausted) return { parser_skipped: 'The run reached max_step_visits' };
  if (run.call.progress.signal.aborted) return { parser_skipped: 'The run was stopped' };
  const { context } = run.data;
  const onUnresolved = (left: string): void => run.warn(`${left} in the output parser has no value`);
  const withLogs = (logs: unknown): ParserReport =>
    Array.isArray(logs) && logs.length > 0 ? { parser_logs: logs as string[] } : {};
  try {
    const file =
      'file' in source ? findScriptFile(fill(source.file, context, onUnresolved).text, run.call) : undefined;
    const tree = (await (run.trees.get(treeStepId) ?? run.trees.get(undefined))?.()) ?? null;
    const { text: code, data } =
      'code' in source
        ? fillCode(source.code, context, onUnresolved)
        : { text: readTextFile(file as string), data: [] };
    const script = {
      engine: 'javascript',
      code,
      data,
      file,
      directory: process.cwd(),
      globals: { tree, sequenceResult },
      timeoutMs: DEFAULT_SCRIPT_TIMEOUT_MS,
    } as const;
    const { value = null, logs } = await runScript(script, run.call, run.options);
    return { parsed_output: value, ...withLogs(logs) };
  } catch (error) {
    return { parser_error: describeError(error), ...withLogs(toAutomationError(error).data.logs) };
  }
}
