import { formatSummary, plainLines, runWorkflow } from '@terminator-kit/job-runner';
import { suggestCommand } from '@terminator-kit/run-registry';
import { join } from 'node:path';
import type { Ending } from '../worker/run-process.ts';
import type { Execution } from './execution.ts';

export async function executeJob({
  order,
  secretValues,
  log,
  signal,
  onStep,
  onRegistered,
}: Execution): Promise<Ending> {
  const { main, id, inputs, prompt, runner, job } = order;
  const print = plainLines((text) => log.write(text));
  const result = await runWorkflow({
    workflowPath: main,
    name: id,
    inputs,
    prompt,
    runner,
    job,
    signal,
    onRegistered,
    secrets: secretValues,
    // Moved to a terminal of its own, the run would leave its slot and count as done.
    skipLaunch: true,
    onEvent(event) {
      // Clean-up steps would hide where the run was stopped.
      if (event.type === 'step' && event.status === 'running' && !signal.aborted)
        onStep(`${event.job} › ${event.step}`);
      // The registry keeps the steps' output.
      if (event.type !== 'output') print(event);
    },
  });
  log.write(formatSummary(result));
  const { record, run, errorMessage, failedJob, failedStep, durationMs = 0 } = result;
  const status = record?.outcome ?? 'failed';
  const tail = result.jobs.find((entry) => entry.job === failedJob)?.tail;
  const usual =
    status === 'success'
      ? 'The workflow passed'
      : record?.waitingFor
        ? `The run is waiting for approval. On its worker: ${suggestCommand('show', record)}`
        : 'No job ran';
  return {
    status,
    message: [errorMessage ?? usual, tail].filter(Boolean).join('\n'),
    step: failedJob && [failedJob, failedStep].filter(Boolean).join(' › '),
    output: { run_key: run?.runKey, workspace: run?.workspace, branch: record?.worktreeBranch },
    ...(run && { log: join(run.runDir, 'output.log'), record: join(run.runDir, 'run.json') }),
    duration_ms: Math.round(durationMs),
  };
}
