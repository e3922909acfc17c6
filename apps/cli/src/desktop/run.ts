import { Progress, type ToolArguments, type ToolImage } from '@terminator-kit/core';
import { createRuntime } from '@terminator-kit/sdk';
import {
  outcomeOfRun,
  type PreparedSequence,
  prepareSequence,
  type RunRecord,
  scheduledTimes,
} from '@terminator-kit/workflow';
import { parse } from 'node:path';
import type { SequenceReport } from '@terminator-kit/report/sequence';
import { isRemote, withConnection } from './connection.ts';
import { describeDryRun } from './dry-run.ts';
import { untilInterrupted } from '../interruption.ts';
import { inputUrl, type RunOptions, sequenceArguments } from './run-options.ts';
import { RunReport } from './run-report.ts';
import { runRows } from './run-rows.ts';
import { shortHash, Terminal } from './terminal.ts';

interface Launch {
  input: string;
  args: ToolArguments;
  options: RunOptions;
  terminal: Terminal;
  progress: Progress;
  /** Present with `--report` or `--junit`. */
  files?: SequenceReport;
}

/** Gives the exit code. */
export async function runSequenceCommand(input: string, options: RunOptions): Promise<number> {
  const terminal = new Terminal(options.json);
  const args = sequenceArguments(inputUrl(input, options.inputType), options);
  const wantsFiles = (options.report ?? options.junit) !== undefined && !options.dryRun;
  const files = wantsFiles
    ? new (await import('@terminator-kit/report/sequence')).SequenceReport(input, {
        html: options.report,
        junit: options.junit,
        rowsFile: options.each,
        isElsewhere: options.url !== undefined,
      })
    : undefined;
  const timeoutMs = options.deadline && Math.max(1, options.deadline - Date.now());
  return untilInterrupted((signal) =>
    Progress.run({ signal, timeoutMs, what: 'The step' }, (progress) =>
      reportingErrors({ terminal, files }, () => start({ input, args, options, terminal, progress, files })),
    ),
  );
}

async function start(launch: Launch): Promise<number> {
  const { options, terminal, progress } = launch;
  const prepared = await check(launch);
  const { schedule } = prepared;
  if (options.dryRun) return describeDryRun(prepared, options, terminal);
  if (!schedule || options.once) return runNow(prepared, launch);

  terminal.say(`Scheduled for "${schedule.cron}" (${schedule.timezone}). Ctrl+C stops it.`);
  const announce = (due: Date): void => terminal.say(`Next run: ${due.toISOString()}`);
  try {
    for await (const due of scheduledTimes(schedule, progress, announce)) {
      terminal.say(`Running at ${due.toISOString()}`);
      await reportingErrors(launch, () => runNow(prepared, launch));
    }
  } catch (error) {
    if (!progress.signal.aborted) throw error;
  }
  return 0;
}

async function reportingErrors(
  { terminal, files }: Pick<Launch, 'terminal' | 'files'>,
  work: () => Promise<number>,
): Promise<number> {
  // A file that cannot be written is found out before anything runs.
  files?.begin();
  try {
    return await work();
  } catch (error) {
    terminal.fail(error);
    files?.fail(error);
    return 1;
  }
}

async function check({ args, options, progress }: Launch): Promise<PreparedSequence> {
  const runtime = createRuntime({});
  // A server has its own environment and saved state to take values from.
  const inputsPending = options.each !== undefined || (isRemote(options) && !options.dryRun);
  try {
    return await prepareSequence(args, {
      registry: runtime.registry,
      readOnly: false,
      progress,
      inputsPending,
    });
  } finally {
    await runtime.close();
  }
}

async function runNow(prepared: PreparedSequence, launch: Launch): Promise<number> {
  const { input, options, terminal, progress, files } = launch;
  const { name: title } = prepared.source.fields;
  if (files && typeof title === 'string') files.title = title;
  if (options.log) terminal.startLog(input);
  const args = options.url === undefined ? launch.args : inlined(prepared, launch.args);
  for (const [name, { from_env }] of options.url === undefined ? [] : prepared.plan.variables) {
    if (from_env && process.env[from_env] !== undefined && options.inputs?.[name] === undefined)
      terminal.warn(
        `warning: ${from_env} is read on the server, not here. To send a value, put "${name}" in --inputs.`,
      );
  }
  const report = new RunReport(terminal, options);
  return withConnection(options, async (connection) => {
    let pictures: ToolImage[] = [];
    const execute = async (inputs: Record<string, unknown> = {}): Promise<RunRecord> => {
      const called = { ...args, inputs: { ...(args.inputs as object | undefined), ...inputs } };
      const onEvent = report.onEvent.bind(report);
      const { data, images = [] } = await connection.call('execute_sequence', called, {
        signal: progress.signal,
        onEvent,
      });
      pictures = images;
      return data as unknown as RunRecord;
    };
    // A server that is not there must be found out before a row is marked as begun.
    if (options.each !== undefined && isRemote(options))
      await connection.call('delay', { delay_ms: 0 }, { signal: progress.signal, onEvent() {} });
    if (options.each !== undefined) return runRows(options.each, { ...launch, prepared, execute });
    const record = await execute();
    report.conclude(record);
    files?.finish(record, pictures);
    return outcomeOfRun(record).verdict === 'success' && record.status !== 'cancelled' ? 0 : 1;
  });
}

/** A server elsewhere cannot read our file. The id gives its saved state a name there. */
function inlined({ source: { file, fields } }: PreparedSequence, args: ToolArguments): ToolArguments {
  return file === undefined ? args : { workflow_id: `${parse(file).name}-${shortHash(file)}`, ...fields };
}
