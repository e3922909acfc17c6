import { AutomationError, formatDiagnostic } from '@terminator-kit/core';
import { checkValues, prepareSequence, readRows, secretValues } from '@terminator-kit/workflow';
import type { CheckContext, CheckedFile, SubmitRequest } from './checked-file.ts';
import { addSequenceImports, secretGiven } from './imports.ts';
import type { FilePlaces } from './pack-files.ts';

export async function checkSequence(request: SubmitRequest, context: CheckContext): Promise<CheckedFile> {
  const { file, inputs, each } = request;
  const { progress, registry } = context;
  const jobFlag = (['prompt', 'runner', 'job'] as const).find((flag) => request[flag] !== undefined);
  if (jobFlag)
    throw new AutomationError(
      'InvalidArgument',
      `--${jobFlag} is for job workflows, and ${file} is a sequence`,
    );
  const prepared = await prepareSequence(
    { url: file, inputs, skip_type_check: request.skipTypeCheck },
    { registry, progress, readOnly: false, inputsPending: true },
  );
  for (const warning of prepared.warnings) context.warn(formatDiagnostic(warning));
  if (prepared.schedule) context.warn('warning: The schedule is ignored: the fleet runs a sequence once.');

  const { variables } = prepared.plan;
  const refuseSecrets = (values: unknown, where: string): void => {
    const given = secretValues(variables, values).find(([, value]) => value !== '');
    if (given) throw secretGiven(given[0], where);
  };
  for (const name of request.secrets) if (!variables.has(name)) variables.set(name, { required: false });
  for (const [name, variable] of variables) {
    if (!variable.from_env && !request.secrets.includes(name)) continue;
    // The worker's environment counts, not this one.
    variable.required = false;
    variable.secret ||= [name, variable.from_env ?? ''].some((named) => request.secrets.includes(named));
    prepared.values.defaults[name] = undefined;
  }
  refuseSecrets(inputs, '--inputs');
  const places: FilePlaces = new Map();
  await addSequenceImports(file, file, places, progress);
  refuseSecrets(prepared.values.inputs, file);
  const valuesOf: CheckedFile['valuesOf'] = (row) => ({ inputs: { ...inputs, ...row.inputs } });

  if (each !== undefined) {
    const table = await readRows(each, prepared, request, context.warn);
    for (const row of table.rows) refuseSecrets(row.inputs, `${each}:${row.line}`);
    return { places, table, valuesOf };
  }
  const problems = checkValues(variables, { ...prepared.values.defaults, ...prepared.values.inputs });
  if (problems.length === 0) return { places, valuesOf };
  const secret = problems.find(([name]) => variables.get(name)?.secret)?.[0];
  throw new AutomationError('InvalidArgument', problems.map(([, problem]) => problem).join('\n'), {
    hint: secret && `To take a secret from the workers' environment instead, add --secret ${secret}`,
  });
}
