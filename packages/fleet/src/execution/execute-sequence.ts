import { Progress, type ToolArguments, type ToolEvent, writeAtomically } from '@terminator-kit/core';
import { connectLocally } from '@terminator-kit/sdk';
import { fromText, loadSource, Narrator, type RunRecord, summaryOfRun } from '@terminator-kit/workflow';
import { join } from 'node:path';
import { splitRunId } from '../run-ids.ts';
import type { Ending } from '../worker/run-process.ts';
import type { Execution } from './execution.ts';

type DeclaredVariable = Parameters<typeof fromText>[1];

export async function executeSequence(execution: Execution): Promise<Ending> {
  const { order, secrets, log, signal, onStep } = execution;
  const narrator = new Narrator((line) => log.say(line));
  const onEvent = (event: ToolEvent): void => {
    if (event.type === 'sequence_step' && event.phase === 'begin') onStep(String(event.name));
    narrator.onEvent(secrets.mask(event));
  };
  // A batch's names were checked against all of its columns when it was submitted.
  const checked = splitRunId(order.id).key !== undefined && { check_names: false };
  // So were a workflow's types, with files that are not sent.
  const args = {
    url: order.main,
    skip_type_check: true,
    ...checked,
    ...(await withSecretVariables(execution)),
  };
  // A private display comes from the environment, which starts it only when the run needs one.
  const display = order.display === 'current' ? 'current' : undefined;
  const connection = connectLocally({ display, notify: (text) => log.say(text) });
  const { data } = await connection
    .call('execute_sequence', args, { signal, onEvent })
    .finally(() => connection.close());
  const record = secrets.mask(data) as unknown as RunRecord;
  const recordPath = join(order.folder, 'record.json');
  writeAtomically(recordPath, JSON.stringify(record, null, 2));
  narrator.conclude(record);
  const { step, screenshot_path: screenshot } = record.failure ?? {};
  return { ...summaryOfRun(record), step, screenshot, record: recordPath };
}

/** A named secret is the value of a secret variable of that name, whether or not the file declares one. */
async function withSecretVariables({ order, secretValues, signal }: Execution): Promise<ToolArguments> {
  const { fields } = await Progress.run({ signal }, (progress) => loadSource({ url: order.main }, progress));
  const variables = { ...(fields.variables as Record<string, DeclaredVariable | null> | undefined) };
  for (const name of order.secrets) variables[name] ??= {};
  const inputs = { ...order.inputs };
  for (const [name, variable] of Object.entries(variables)) {
    if (Object.hasOwn(secretValues, name)) inputs[name] = fromText(secretValues[name] ?? '', variable ?? {});
    else if (!Object.hasOwn(secretValues, variable?.from_env ?? '')) continue;
    variables[name] = { ...variable, secret: true };
  }
  return order.secrets.length > 0 ? { inputs, variables } : { inputs };
}
