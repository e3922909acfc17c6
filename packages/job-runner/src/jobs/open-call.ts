import { AutomationError } from '@terminator-kit/core';
import {
  callFaults,
  expandMap,
  MAX_CALL_DEPTH,
  parseReference,
  resolveInputs,
  resolveMap,
  type Variables,
} from '@terminator-kit/job-model';
import { occasionOfCall } from '../hosted/hosting.ts';
import { eventOfJudge } from '../hosted/judging-event.ts';
import { type Call, type JobPlace, jobScope } from '../run/frames.ts';
import { requireWorkflow } from '../workflow-files.ts';

/** Loads the workflow that a job calls, from the repository at `root`, and binds its inputs and secrets. */
export function openCall(place: JobPlace, root: string, path: string): Call {
  const { job, call, label, setting } = place;
  if (call.depth + 1 >= MAX_CALL_DEPTH) {
    throw new AutomationError(
      'InvalidFile',
      `Workflows call each other more than ${MAX_CALL_DEPTH} levels deep`,
    );
  }
  const { workflow } = requireWorkflow(path, root, occasionOfCall(setting.launch));
  const scope = jobScope(place);
  const inputs = resolveMap(job.with, scope, 'with');
  const secrets: Variables =
    job.secrets === 'inherit' ? call.secrets : expandMap(job.secrets, scope, 'secrets');
  const faults = callFaults(job, workflow, inputs, job.secrets === 'inherit' ? undefined : secrets);
  if (faults.length > 0) throw new AutomationError('InvalidFile', faults.join('\n'));
  const declared = workflow.triggers.get('workflow_call')?.inputs;
  // In a dry run, a value that only running can give is still an expression, which fits no type but text.
  const pending = Object.entries(inputs).filter(
    ([, value]) => setting.isDescribed && String(value).includes('${{'),
  );
  const untyped = Object.entries(declared ?? {}).map(([name, input]) => {
    const isPending = pending.some(([given]) => given.toLowerCase() === name.toLowerCase());
    return [name, isPending ? {} : input] as const;
  });
  const { GITHUB_TOKEN } = setting.launch.secrets;
  const reference = parseReference(job.uses ?? '');
  const isJudge = call.isJudge || job.judge || job['restart-from'] !== undefined;
  return {
    workflow,
    root,
    remote: reference.kind === 'remote' ? reference : call.remote,
    isJudge,
    event: call.event ?? (isJudge ? eventOfJudge(setting.launch.settings.event, workflow) : undefined),
    inputs: resolveInputs(Object.fromEntries(untyped), inputs).values,
    secrets: { ...(GITHUB_TOKEN !== undefined && { GITHUB_TOKEN }), ...secrets },
    prefix: `${label} / `,
    depth: call.depth + 1,
  };
}
