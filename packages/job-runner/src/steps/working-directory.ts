import { expand, type Scope } from '@terminator-kit/job-model';
import { resolve } from 'node:path';
import type { ActiveStep } from './step-types.ts';

/** Where the step's process runs. A step of a composite action takes none of the workflow's defaults. */
export function workingDirectory({ step, list }: ActiveStep, scope: Scope): string {
  const { job, call, setting } = list.attempt.frame;
  const key = 'working-directory';
  const inherited = job[key] ?? job.defaults?.run?.[key] ?? call.workflow.file.defaults?.run?.[key];
  return resolve(setting.checkout.path, expand(step[key] ?? (list.action ? '' : inherited), scope));
}
