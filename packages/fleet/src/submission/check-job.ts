import { AutomationError, describeError, Secrets } from '@terminator-kit/core';
import { runWorkflow, summarizeWorkflow } from '@terminator-kit/job-runner';
import { readRows, type RowTable } from '@terminator-kit/workflow';
import type { Submission } from '../protocol.ts';
import type { CheckContext, CheckedFile, SubmitRequest } from './checked-file.ts';
import { addJobImports } from './imports.ts';
import type { FilePlaces } from './pack-files.ts';

export async function checkJob(request: SubmitRequest, context: CheckContext): Promise<CheckedFile> {
  const { file, each, runner, job } = request;
  const summary = summarizeWorkflow(file);
  if (summary.error) throw new AutomationError('InvalidFile', summary.error);
  const declared = summary.inputs.map(({ name }) => name);
  const needsPrompt =
    summary.triggers.includes('user_prompt') && !summary.triggers.includes('agent_decision');

  const check = async ({ inputs, prompt }: Pick<Submission, 'inputs' | 'prompt'>): Promise<void> => {
    context.progress.throwIfEnded();
    if (needsPrompt && !prompt?.trim()) {
      const hint = 'Pass one with --prompt, or in a column named "prompt".';
      throw new AutomationError('InvalidArgument', `${file} needs a prompt`, { hint });
    }
    await runWorkflow({
      workflowPath: file,
      inputs,
      prompt,
      runner,
      job,
      dryRun: true,
      onEvent: (event) =>
        event.type === 'notice' && event.level === 'warning' && context.warn(`warning: ${event.message}`),
    });
  };
  const valuesOf: CheckedFile['valuesOf'] = (row) => {
    const { prompt = request.prompt, ...others } = row.inputs;
    const inputs = { ...request.inputs, ...(declared.includes('prompt') ? row.inputs : others) };
    return { inputs, prompt: prompt === undefined ? undefined : String(prompt) };
  };

  const table =
    each === undefined ? undefined : await readJobRows(each, [...declared, 'prompt'], request, context);
  if (!table) await check(request);
  for (const row of table?.rows ?? []) {
    await check(valuesOf(row)).catch((cause: unknown) => {
      throw new AutomationError('InvalidFile', `${each}:${row.line}: ${describeError(cause)}`, { cause });
    });
  }
  const places: FilePlaces = new Map();
  addJobImports(file, places);
  return { places, table, valuesOf };
}

/** With a default, an empty cell is left out, and the workflow's own default then stands. */
function readJobRows(
  file: string,
  columns: string[],
  request: SubmitRequest,
  { warn }: CheckContext,
): Promise<RowTable> {
  const variables = new Map(columns.map((name) => [name, { required: false, default: '' }]));
  const values = { defaults: {}, inputs: { prompt: request.prompt, ...request.inputs } };
  return readRows(file, { plan: { variables }, values, secrets: new Secrets() }, request, warn);
}
