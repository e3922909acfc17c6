import { messageOf, Progress, type ToolArguments, type ToolImage } from '@terminator-kit/core';
import { createRuntime } from '@terminator-kit/sdk';
import {
  checkChoices,
  describeDryRun,
  inlined,
  inputUrl,
  Narrator,
  openRunLog,
  outcomeOfRun,
  type PreparedSequence,
  prepareSequence,
  readRows,
  requireUpdatable,
  type RunRecord,
  runRows,
  scheduledTimes,
  tallyOf,
  updateSelectors,
} from '@terminator-kit/workflow';
import type { SequenceReport } from '@terminator-kit/report/sequence';
import { isRemote, withConnection } from './connection.ts';
import { untilInterrupted } from '../interruption.ts';
import { type RunOptions, sequenceArguments } from './run-options.ts';
import { printSummary, RowProgress, warnOfDoubts } from './row-output.ts';
import { Terminal } from './terminal.ts';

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
  if (options.fromJob) options.inputs = await (await import('./from-job.ts')).readJobInputs();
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
  if (options.update) requireUpdatable(prepared);
  if (options.dryRun) return dryRun(prepared, launch);
  if (!schedule || options.once || options.update) return runNow(prepared, launch);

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

async function check({ args, options, progress, terminal }: Launch): Promise<PreparedSequence> {
  const runtime = createRuntime({});
  // A server has its own environment and saved state to take values from.
  const inputsPending = options.each !== undefined || (isRemote(options) && !options.dryRun);
  try {
    return await prepareSequence(args, {
      registry: runtime.registry,
      readOnly: false,
      progress,
      inputsPending,
      scheduled: options.schedule,
      notify: (text) => terminal.warn(text),
    });
  } finally {
    await runtime.close();
  }
}

async function dryRun(prepared: PreparedSequence, { input, options, terminal }: Launch): Promise<number> {
  const warn = (message: string): void => terminal.warn(message);
  const table =
    options.each === undefined ? undefined : await readRows(options.each, prepared, options, warn);
  if (table) checkChoices(table, input, options);
  terminal.print(describeDryRun(prepared, table));
  return 0;
}

async function runNow(prepared: PreparedSequence, launch: Launch): Promise<number> {
  const { input, options, terminal, progress, files } = launch;
  const { name: title } = prepared.source.fields;
  if (files && typeof title === 'string') files.title = title;
  if (options.log)
    terminal.log = openRunLog(input, (error) =>
      console.error(`warning: no log is kept: ${messageOf(error)}`),
    );
  const args = options.url === undefined ? launch.args : inlined(prepared.source, launch.args);
  for (const [name, { from_env }] of options.url === undefined ? [] : prepared.plan.variables) {
    if (from_env && process.env[from_env] !== undefined && options.inputs?.[name] === undefined)
      terminal.warn(
        `warning: ${from_env} is read on the server, not here. To send a value, put "${name}" in --inputs.`,
      );
  }
  const narrator = new Narrator((line, kind) => {
    if (kind === 'warning') terminal.warn(line);
    // With many rows, the steps go to the log alone.
    else if (kind === 'step' && options.each !== undefined && !options.verbose) terminal.log(line);
    else terminal.say(line);
  }, options.verbose);
  return withConnection(options, async (connection) => {
    let pictures: ToolImage[] = [];
    const execute = async (inputs: Record<string, unknown> = {}): Promise<RunRecord> => {
      // A batch's names are checked against all of its columns before the first row.
      const checked = options.each !== undefined && { check_names: false };
      const called = { ...args, ...checked, inputs: { ...(args.inputs as object | undefined), ...inputs } };
      const { data, images = [] } = await connection.call('execute_sequence', called, {
        signal: progress.signal,
        onEvent: (event) => narrator.onEvent(event),
      });
      pictures = images;
      return data as unknown as RunRecord;
    };
    // A server that is not there must be found out before a row is marked as begun.
    if (options.each !== undefined && isRemote(options))
      await connection.call('delay', { delay_ms: 0 }, { signal: progress.signal });
    if (options.each !== undefined) return runEach(options.each, prepared, execute, launch);
    const record = await execute();
    narrator.conclude(record);
    terminal.result(record);
    files?.finish(record, pictures);
    if (options.update) for (const line of await updateSelectors(prepared, record)) terminal.warn(line);
    return outcomeOfRun(record).verdict === 'success' ? 0 : 1;
  });
}

async function runEach(
  file: string,
  prepared: PreparedSequence,
  execute: (inputs: Record<string, unknown>) => Promise<RunRecord>,
  { input, options, terminal, progress, files }: Launch,
): Promise<number> {
  const table = await readRows(file, prepared, options, (message) => terminal.warn(message));
  const total = table.rows.length;
  const bar = await RowProgress.open(terminal, total, options.verbose);
  const summary = await runRows(table, {
    input,
    choices: options,
    signal: progress.signal,
    execute,
    onDoubts: (doubts) => warnOfDoubts(terminal, file, doubts),
    onRowStart: (left) => bar.show(total - left),
    onRowEnd({ number }, { status, message }, record) {
      files?.addRow(number, record);
      bar.rowEnded(number, status === 'success' ? undefined : `${status}: ${message}`);
    },
  }).finally(() => bar.close());
  files?.finishRows(summary.complete, tallyOf(summary));
  return printSummary(terminal, file, summary);
}
