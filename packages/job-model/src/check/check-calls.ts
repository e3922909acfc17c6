import { didYouMean, isRecord, messageOf } from '@terminator-kit/core';
import { basename } from 'node:path';
import type { Findings } from '../load/findings.ts';
import type { Job, LoadedWorkflow, Workflow } from '../model/workflow.ts';
import { parseReference } from '../model/reference.ts';

/** GitHub's limit, which counts the launched workflow. */
export const MAX_CALL_DEPTH = 10;

/** Checks the calls to workflows of the same repository. `load` throws on a cycle. */
export function checkCalls(
  workflow: Workflow,
  findings: Findings,
  load: (path: string) => LoadedWorkflow,
): void {
  for (const job of workflow.jobs) {
    const { uses, at, with: inputs = {}, secrets = {} } = job;
    if (uses === undefined) continue;
    const fail = (message: string): void => findings.error('workflow-call', [...at, 'uses'], message);
    try {
      const { kind, path } = parseReference(uses);
      if (kind === 'remote') continue;
      const called = load(path);
      for (const found of called.findings) {
        if (found.level === 'warning' || found.code === 'needs-docker') continue;
        if (found.position) findings.add(found);
        else fail(found.message);
      }
      if (!called.workflow || typeof inputs === 'string') continue;
      callFaults(job, called.workflow, inputs ?? {}, isRecord(secrets) ? secrets : undefined).forEach(fail);
    } catch (error) {
      fail(messageOf(error));
    }
  }
}

/** What is wrong with the names that a job passes. `secrets` is undefined when they are inherited. */
export function callFaults(
  job: Job,
  called: Workflow,
  inputs: object,
  secrets: object | undefined,
): string[] {
  const file = basename(called.path);
  // A project's CI file can judge as it is.
  const trigger =
    called.triggers.get('workflow_call') ?? (job['restart-from'] === undefined ? undefined : {});
  if (!trigger) return [`${file} cannot be called: it has no workflow_call trigger.`];
  type Declared = Record<string, { required?: boolean; default?: unknown } | null>;
  const compare = (kind: string, given: string[], declared: Declared): string[] => {
    const lacks = (names: string[], name: string): boolean =>
      !names.some((other) => other.toLowerCase() === name.toLowerCase());
    const names = Object.keys(declared);
    return [
      ...given
        .filter((name) => lacks(names, name))
        .map((name) => `${file} has no ${kind} "${name}".${didYouMean(name, names)}`),
      ...names
        .filter(
          (name) => declared[name]?.required && declared[name].default === undefined && lacks(given, name),
        )
        .map((name) => `${file} requires the ${kind} "${name}".`),
    ];
  };
  return [
    ...compare('input', Object.keys(inputs), trigger.inputs ?? {}),
    ...(secrets ? compare('secret', Object.keys(secrets), trigger.secrets ?? {}) : []),
  ];
}
